package dev.croniq.runner.transport;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The result of an attempt.
 *
 * @param permanent whether a failure skips the retries
 * @param state the job's new state; null keeps the old one
 * @param retryAfterMs how long a snooze lasts
 */
public record Ack(
        String executionId,
        Status status,
        @Nullable String error,
        long durationMs,
        boolean permanent,
        @Nullable Map<String, String> state,
        @Nullable Long retryAfterMs) {

    public Ack(
            String executionId,
            Status status,
            @Nullable String error,
            long durationMs,
            boolean permanent,
            @Nullable Map<String, String> state) {
        this(executionId, status, error, durationMs, permanent, state, null);
    }

    public enum Status {
        SUCCESS,
        FAILURE,
        CANCELLED,
        SNOOZE
    }
}
