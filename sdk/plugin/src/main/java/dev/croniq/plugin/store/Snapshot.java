package dev.croniq.plugin.store;

import dev.croniq.plugin.model.Execution;
import java.util.List;
import java.util.UUID;

/**
 * The scheduler's stored state.
 *
 * @param unfinished queued and claimed executions, oldest id first, but for those that are {@link Parked}
 * @param keyed recent finished executions that have an idempotency key, oldest id first
 */
public record Snapshot(List<Document> documents, List<Cursor> cursors, List<Execution> unfinished, List<Keyed> keyed) {
    public static final Snapshot EMPTY = new Snapshot(List.of(), List.of(), List.of(), List.of());

    public record Keyed(UUID executionId, String jobKey, String idempotencyKey) {}
}
