package dev.croniq.engine.state;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.DeadLetter;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Renames;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.Cursor;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Parked;
import dev.croniq.plugin.store.Revision;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects changes for the next commit. A row that changes several times is written once, as it last stood. */
public final class Journal {
    /** Each part of the engine that holds keys of jobs, or ids of schedules. */
    public final List<Consumer<Renames>> onRename = new ArrayList<>();

    public final List<Long> takenFromInbox = new ArrayList<>();

    private final List<Renames> renames = new ArrayList<>();
    private final List<Run> runs = new ArrayList<>();
    private final List<Parked> parked = new ArrayList<>();
    private final Map<String, Optional<ActiveSchedule>> cursors = new LinkedHashMap<>();
    private final Map<UUID, Skip> skips = new LinkedHashMap<>();
    private final Map<Document.Key, Optional<Object>> documents = new LinkedHashMap<>();
    private final List<Revision> revisions = new ArrayList<>();
    /** By job, those of the command under way. Only the last of its steps counts. */
    private final Map<String, Revision> unsigned = new LinkedHashMap<>();

    private final List<DeadLetter> deadLetters = new ArrayList<>();
    private final List<UUID> removedDeadLetters = new ArrayList<>();
    private final List<AuditEvent> audit = new ArrayList<>();
    private final List<Event> events = new ArrayList<>();
    private final List<Runnable> firstAnswers = new ArrayList<>();
    private final List<Runnable> answers = new ArrayList<>();

    private boolean definitionsChanged;
    private long definitionChanges;

    public void save(Run run) {
        if (!run.changed) {
            run.changed = true;
            runs.add(run);
        }
    }

    public void rewrite(Run run) {
        run.rewritten = true;
        save(run);
    }

    public void save(Parked run) {
        parked.add(run);
    }

    public void save(ActiveSchedule active) {
        cursors.put(active.id(), Optional.of(active));
    }

    public void save(Skip skip) {
        skips.put(skip.id(), skip);
    }

    public void save(Revision revision) {
        unsigned.put(revision.jobKey(), revision);
    }

    /** @param event tells who made the command's revisions; null if it has ended without one */
    public void sign(@Nullable AuditEvent event) {
        unsigned.values().forEach(revision -> revisions.add(event == null ? revision : revision.madeBy(event)));
        unsigned.clear();
    }

    public void save(AuditEvent event) {
        audit.add(event);
        sign(event);
    }

    public void save(DeadLetter letter) {
        deadLetters.add(letter);
    }

    public void save(Kind kind, String id, Object value) {
        put(kind.key(id), value);
    }

    public void remove(Kind kind, String id) {
        put(kind.key(id), null);
    }

    /** @param value null removes the document */
    public void put(Document.Key key, @Nullable Object value) {
        documents.put(key, Optional.ofNullable(value));
    }

    /** The store renames only what it has, so the rows that wait here follow at once. */
    public void rename(Renames next) {
        sign(null);
        renames.add(next);
        runs.forEach(run -> run.execution = next.apply(run.execution));
        parked.replaceAll(run -> new Parked(next.apply(run.execution()), run.shelf()));
        skips.replaceAll((id, skip) -> next.apply(skip));
        revisions.replaceAll(revision -> revision.renamed(next));
        deadLetters.replaceAll(next::apply);
        events.replaceAll(next::apply);
        onRename.forEach(part -> part.accept(next));
    }

    /** A stored execution as the next commit will leave it. */
    public Execution renamed(Execution stored) {
        return renames.stream().reduce(stored, (execution, next) -> next.apply(execution), (one, other) -> other);
    }

    public void removeCursor(String scheduleId) {
        cursors.put(scheduleId, Optional.empty());
    }

    public void removeDeadLetter(UUID id) {
        removedDeadLetters.add(id);
    }

    public void tell(Event event) {
        events.add(event);
    }

    public void tellDefinitionsChanged() {
        definitionsChanged = true;
        definitionChanges++;
    }

    public long definitionChanges() {
        return definitionChanges;
    }

    public boolean holdsCursor(String scheduleId) {
        return cursors.containsKey(scheduleId);
    }

    public void afterCommit(Runnable answer) {
        answers.add(answer);
    }

    public void firstAfterCommit(Runnable answer) {
        firstAnswers.add(answer);
    }

    /** Those that changed since the last cut. */
    public List<Run> runs() {
        return runs;
    }

    /** A copy of what was told since the last cut. */
    public List<Event> events() {
        return List.copyOf(events);
    }

    public Output cut() {
        sign(null);
        List<Execution> created = new ArrayList<>();
        List<Execution> updated = new ArrayList<>();
        List<Execution> rewritten = new ArrayList<>();
        for (Run run : take(runs)) {
            if (!run.isEphemeral()) {
                (!run.stored ? created : run.rewritten ? rewritten : updated).add(run.execution);
            }
            run.stored = true;
            run.changed = false;
            run.rewritten = false;
            events.add(new Event.ExecutionChanged(run.execution));
        }
        if (definitionsChanged) {
            definitionsChanged = false;
            events.add(new Event.DefinitionsChanged());
        }
        List<Cursor> savedCursors = new ArrayList<>();
        List<String> removedCursors = new ArrayList<>();
        cursors.forEach((id, active) ->
                active.ifPresentOrElse(saved -> savedCursors.add(saved.cursor()), () -> removedCursors.add(id)));
        cursors.clear();
        List<Document> savedDocuments = new ArrayList<>();
        List<Document.Key> removedDocuments = new ArrayList<>();
        documents.forEach((key, value) -> value.ifPresentOrElse(
                saved -> savedDocuments.add(new Document(key, Json.write(saved))), () -> removedDocuments.add(key)));
        documents.clear();
        Batch batch = Batch.EMPTY
                .with()
                .renames(take(renames))
                .created(created)
                .updated(updated)
                .rewritten(rewritten)
                .parked(take(parked))
                .cursors(savedCursors)
                .removedCursors(removedCursors)
                .skips(take(skips.values()))
                .revisions(take(revisions))
                .deadLetters(take(deadLetters))
                .removedDeadLetters(take(removedDeadLetters))
                .takenFromInbox(take(takenFromInbox))
                .documents(savedDocuments)
                .removedDocuments(removedDocuments)
                .audit(take(audit))
                .build();
        answers.addAll(0, take(firstAnswers));
        return new Output(batch, take(events), take(answers));
    }

    private static <T> List<T> take(Collection<T> collected) {
        List<T> taken = List.copyOf(collected);
        collected.clear();
        return taken;
    }
}
