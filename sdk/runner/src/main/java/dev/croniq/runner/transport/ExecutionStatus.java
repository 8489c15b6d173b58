package dev.croniq.runner.transport;

import org.jspecify.annotations.Nullable;

/**
 * Where an execution stands.
 *
 * @param state {@code queued}, {@code claimed}, {@code completed}, {@code failed}, {@code dead}, {@code cancelled} or
 *     {@code snoozed}
 * @param retryId the execution that retries this one
 */
public record ExecutionStatus(
        String id,
        String jobKey,
        String state,
        int attempt,
        @Nullable String error,
        @Nullable String retryId) {

    public boolean finished() {
        return !state.equals("queued") && !state.equals("claimed");
    }

    public boolean succeeded() {
        return state.equals("completed");
    }
}
