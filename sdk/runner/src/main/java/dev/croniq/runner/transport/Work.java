package dev.croniq.runner.transport;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * One attempt, leased to the runner.
 *
 * @param timeout zero is no limit
 */
public record Work(
        String executionId,
        String jobKey,
        Instant scheduledFor,
        int attempt,
        Map<String, String> metadata,
        Duration timeout,
        Map<String, String> state) {}
