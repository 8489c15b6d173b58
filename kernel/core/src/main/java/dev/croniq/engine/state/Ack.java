package dev.croniq.engine.state;

import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A runner's report of how an attempt ended.
 *
 * @param state replaces the job's state, on success
 */
public record Ack(
        UUID executionId,
        Result result,
        @Nullable String error,
        @Nullable Long durationMs,
        @Nullable Map<String, String> state,
        Duration snooze) {

    public Ack(
            UUID executionId,
            Result result,
            @Nullable String error,
            @Nullable Long durationMs,
            @Nullable Map<String, String> state) {
        this(executionId, result, error, durationMs, state, Duration.ZERO);
    }

    public enum Result {
        SUCCESS,
        FAILURE,
        /** A failure that no retry can mend. */
        PERMANENT_FAILURE,
        CANCELLED,
        SNOOZE
    }
}
