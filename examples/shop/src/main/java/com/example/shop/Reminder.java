package com.example.shop;

import java.time.Instant;

record Reminder(long orderId, String item, Instant orderedAt) {}
