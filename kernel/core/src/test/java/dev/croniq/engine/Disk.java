package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.DeadLetter;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.model.Renames;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.Cursor;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** What a store would hold after each batch, in memory. It refuses a batch that breaks the store's contract. */
public final class Disk {
    public final Map<UUID, Execution> executions = new LinkedHashMap<>();
    public final Map<UUID, Execution> unfinished = new TreeMap<>(Ids.ORDER);
    public final Map<UUID, Skip> skips = new LinkedHashMap<>();
    public final Map<UUID, DeadLetter> deadLetters = new LinkedHashMap<>();
    private final Map<String, Cursor> cursors = new TreeMap<>();
    private final Map<Document.Key, Document> documents = new LinkedHashMap<>();
    private final List<Snapshot.Keyed> keyed = new ArrayList<>();
    public int commits;

    public void apply(Batch batch) {
        commits += batch.isEmpty() ? 0 : 1;
        for (Renames renames : batch.renames()) {
            executions.replaceAll((id, execution) -> renames.apply(execution));
            unfinished.replaceAll((id, execution) -> renames.apply(execution));
            skips.replaceAll((id, skip) -> renames.apply(skip));
            deadLetters.replaceAll((id, letter) -> renames.apply(letter));
            keyed.replaceAll(
                    old -> new Snapshot.Keyed(old.executionId(), renames.key(old.jobKey()), old.idempotencyKey()));
        }
        for (Execution created : batch.created()) {
            assertThat(executions.get(created.id())).as("created twice").isNull();
            put(created);
        }
        for (Execution updated : Stream.concat(batch.updated().stream(), batch.rewritten().stream())
                .toList()) {
            assertThat(unfinished.get(updated.id()))
                    .as("only an unfinished row may change: %s", updated)
                    .isNotNull()
                    .returns(updated.jobKey(), Execution::jobKey);
            put(updated);
        }
        batch.cursors().forEach(cursor -> cursors.put(cursor.scheduleId(), cursor));
        batch.removedCursors().forEach(cursors::remove);
        batch.skips().forEach(skip -> skips.put(skip.id(), skip));
        batch.deadLetters().forEach(letter -> deadLetters.put(letter.execution().id(), letter));
        batch.removedDeadLetters().forEach(deadLetters::remove);
        batch.documents().forEach(document -> documents.put(document.key(), document));
        batch.removedDocuments().forEach(documents::remove);
    }

    public Snapshot snapshot() {
        return new Snapshot(
                List.copyOf(documents.values()),
                List.copyOf(cursors.values()),
                List.copyOf(unfinished.values()),
                List.copyOf(keyed));
    }

    private void put(Execution execution) {
        executions.put(execution.id(), execution);
        if (!execution.state().finished()) {
            unfinished.put(execution.id(), execution);
            return;
        }
        unfinished.remove(execution.id());
        if (execution.idempotencyKey() != null) {
            keyed.add(new Snapshot.Keyed(execution.id(), execution.jobKey(), execution.idempotencyKey()));
        }
    }
}
