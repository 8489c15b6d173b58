package dev.croniq.runner.transport;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;

/**
 * One attempt, leased to the runner.
 *
 * @param scheduledFor a supplier, so that only handlers that ask pay for parsing it
 * @param timeout zero is no limit
 */
public record Work(
        String executionId,
        String jobKey,
        Supplier<Instant> scheduledFor,
        int attempt,
        Map<String, String> metadata,
        Duration timeout,
        Map<String, String> state) {}
