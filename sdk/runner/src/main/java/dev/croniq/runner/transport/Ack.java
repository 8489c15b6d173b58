package dev.croniq.runner.transport;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The result of an attempt.
 *
 * @param permanent whether a failure skips the retries
 * @param state the job's new state; null keeps the old one
 */
public record Ack(
        String executionId,
        Status status,
        @Nullable String error,
        long durationMs,
        boolean permanent,
        @Nullable Map<String, String> state) {

    public enum Status {
        SUCCESS,
        FAILURE,
        CANCELLED
    }
}
