package dev.croniq.notes;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.Host;
import dev.croniq.feature.reports.ExecutionViews;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Notes;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Scope;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

record NoteOperations(Host host) implements Notes {
    private static final int LONGEST = 4000;
    private static final int MOST_RUNS = 200;

    /** It has no text, so that a secret that was pasted by mistake goes when its note is deleted. */
    record Audited(String jobKey, @Nullable UUID executionId, NoteKind kind, String author) {}

    @Override
    public Future<List<Note>> list(Caller caller, NoteFilter filter) {
        int limit = Checks.within("limit", filter.limit(), 100, 1, 500);
        Set<UUID> runs = Set.copyOf(
                Checks.atMost("execution_ids", requireNonNullElse(filter.executionIds(), List.of()), MOST_RUNS));
        return host.read(Notebook.class, Notebook::all)
                .compose(all -> host.offLoop(() -> all.stream()
                        .filter(note ->
                                filter.jobKey() == null || filter.jobKey().equals(note.jobKey()))
                        .filter(note ->
                                runs.isEmpty() || (note.executionId() != null && runs.contains(note.executionId())))
                        .filter(note -> filter.untilId() == null || Ids.ORDER.compare(note.id(), filter.untilId()) < 0)
                        .filter(note -> caller.mayUse(note.jobKey()))
                        .limit(limit)
                        .toList()));
    }

    @Override
    public Future<Note> create(Caller caller, NewNote request) {
        NoteKind kind = requireNonNullElse(request.kind(), NoteKind.NOTE);
        String body =
                requireNonNullElse(request.body(), "").replace("\r\n", "\n").strip();
        if (body.isEmpty() && kind != NoteKind.ACK) {
            throw OperationException.invalid("invalid_note", "body", "body needs some text; only an ack may have none");
        }
        if (body.codePointCount(0, body.length()) > LONGEST) {
            throw OperationException.invalid(
                    "invalid_note", "body", "body is longer than %d characters".formatted(LONGEST));
        }
        String key = request.jobKey();
        UUID id = request.executionId();
        return run(caller, id).compose(run -> {
            if (id != null) {
                String owner = run.orElseThrow(() -> OperationException.notFound("execution", id))
                        .jobKey();
                if (!owner.equals(key)) {
                    throw OperationException.invalid(
                            "invalid_note",
                            "execution_id",
                            "execution_id is a run of %s, not of %s".formatted(owner, key));
                }
            }
            return host.ask(
                    Notebook.class,
                    book -> book.add(caller, key, id, kind, body, note -> audit(caller, "note.create", note)));
        });
    }

    @Override
    public Future<Void> delete(Caller caller, Id request) {
        return host.ask(Notebook.class, book -> {
                    Note note = book.require(request.id());
                    caller.requireJob(note.jobKey(), "note", note.id());
                    if (!note.authorId().equals(caller.id()) && !caller.has(Scope.TEAMS_ADMIN, note.jobKey())) {
                        throw OperationException.forbidden(
                                "only %s, who wrote this note, or an admin may delete it".formatted(note.authorName()));
                    }
                    book.remove(note, audit(caller, "note.delete", note));
                    return note;
                })
                .mapEmpty();
    }

    @Override
    public Future<NoteThreads> threads(Caller caller, ThreadFilter filter) {
        int limit = Checks.within("limit", filter.limit(), 50, 1, MOST_RUNS);
        return inbox(caller, filter.seenAt()).compose(inbox -> {
            List<List<Note>> chosen = inbox.threads().stream()
                    .filter(thread -> !Boolean.TRUE.equals(filter.mine()) || inbox.isMine(thread))
                    .filter(thread -> !Boolean.TRUE.equals(filter.unread()) || inbox.isUnread(thread))
                    .limit(limit + 1L)
                    .toList();
            List<NoteThread> views = new ArrayList<>();
            // One after the other, so that a page of threads does not take all the store's readers.
            Future<?> read = Future.succeededFuture();
            for (List<Note> thread : chosen.subList(0, Math.min(limit, chosen.size()))) {
                read = read.compose(before -> run(caller, thread.get(0).executionId()))
                        .map(run -> views.add(inbox.view(
                                thread,
                                run.filter(found -> caller.mayUse(found.jobKey()))
                                        .map(found -> ExecutionViews.of(
                                                found, host.configuration().secrets()))
                                        .orElse(null))));
            }
            return read.map(done -> new NoteThreads(views, inbox.latest(), chosen.size() > limit));
        });
    }

    @Override
    public Future<NotesSeen> seen(Caller caller, Operation.None request) {
        Caller reader = user(caller);
        return host.read(Notebook.class, book -> Optional.ofNullable(book.seenBy(reader.id())))
                .compose(mark -> unread(reader, mark.orElse(null)));
    }

    @Override
    public Future<NotesSeen> markSeen(Caller caller, SeenUntil request) {
        Caller reader = user(caller);
        return host.ask(Notebook.class, book -> book.markSeen(reader.id(), request.seenAt()))
                .compose(mark -> unread(reader, mark));
    }

    private static Caller user(Caller caller) {
        if (caller.type() != Caller.Type.USER) {
            throw OperationException.forbidden(caller.name() + " is not a user");
        }
        return caller.at(Scope.EXECUTIONS_READ);
    }

    private Future<NotesSeen> unread(Caller reader, @Nullable Instant mark) {
        return inbox(reader, mark)
                .map(inbox -> new NotesSeen(
                        mark, inbox.threads().stream().filter(inbox::isUnread).count()));
    }

    private Future<Inbox> inbox(Caller reader, @Nullable Instant seenAt) {
        return host.read(Notebook.class, Notebook::all)
                .compose(all -> host.offLoop(() -> Inbox.of(all, reader, seenAt)));
    }

    private Future<Optional<Execution>> run(Caller caller, @Nullable UUID id) {
        return id == null
                ? Future.succeededFuture(Optional.empty())
                : host.store().history().execution(id).map(found -> found.filter(run -> caller.knows(run.jobKey())));
    }

    private AuditEvent audit(Caller caller, String action, Note note) {
        var what = new Audited(note.jobKey(), note.executionId(), note.kind(), note.authorName());
        return host.auditor().event(caller, action, "note", note.id().toString(), what);
    }
}
