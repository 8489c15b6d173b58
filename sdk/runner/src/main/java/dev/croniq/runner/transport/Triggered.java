package dev.croniq.runner.transport;

import org.jspecify.annotations.Nullable;

/**
 * What became of a trigger.
 *
 * @param executionId empty if the trigger was refused
 * @param deduplicated whether an earlier trigger had the same idempotency key
 * @param coalesced whether it was merged into an execution that was already waiting
 */
public record Triggered(
        String executionId,
        boolean deduplicated,
        boolean coalesced,
        @Nullable RefusedException refusal) {

    public static Triggered refused(RefusedException refusal) {
        return new Triggered("", false, false, refusal);
    }
}
