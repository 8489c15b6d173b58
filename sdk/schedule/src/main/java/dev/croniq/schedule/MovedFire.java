package dev.croniq.schedule;

import java.time.Instant;

/**
 * A time that {@code if_closed} took off a closed day.
 *
 * @param closedBy names the rule or holiday
 */
public record MovedFire(Instant from, Instant to, String closedBy) {}
