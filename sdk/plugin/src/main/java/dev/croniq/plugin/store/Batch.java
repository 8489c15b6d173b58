package dev.croniq.plugin.store;

import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.DeadLetter;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Renames;
import dev.croniq.plugin.model.Skip;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.UUID;

/**
 * Changes that are stored together. No row appears twice in one batch, so their order is free.
 *
 * @param renames in order, for all history that earlier batches stored. This batch's own rows have the new keys. Older
 *     executions may follow as the store is pruned, but not those of a snapshot or a dead letter.
 * @param created new executions, in any state
 * @param updated stored executions whose state, claim or outcome changed; a finished one never changes again
 * @param rewritten stored executions that are replaced whole: those that were moved to another time, or are parked no more
 * @param parked stored executions that the scheduler lets go of
 * @param cursors to insert or replace
 * @param skips to insert or replace
 * @param removedDeadLetters ids of letters that were replayed
 * @param takenFromInbox the numbers of the {@link Inbox} entries that this batch carries out
 * @param documents to insert or replace
 * @param audit events for the {@link AuditLog}, where a second commit for each change would cost too much
 */
@RecordBuilder
public record Batch(
        List<Renames> renames,
        List<Execution> created,
        List<Execution> updated,
        List<Execution> rewritten,
        List<Parked> parked,
        List<Cursor> cursors,
        List<String> removedCursors,
        List<Skip> skips,
        List<Revision> revisions,
        List<DeadLetter> deadLetters,
        List<UUID> removedDeadLetters,
        List<Long> takenFromInbox,
        List<Document> documents,
        List<Document.Key> removedDocuments,
        List<AuditEvent> audit)
        implements BatchBuilder.With {

    public static final Batch EMPTY = new Batch(
            List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(),
            List.of(), List.of(), List.of(), List.of(), List.of(), List.of());

    public boolean isEmpty() {
        return equals(EMPTY);
    }
}
