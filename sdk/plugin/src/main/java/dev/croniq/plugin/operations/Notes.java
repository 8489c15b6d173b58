package dev.croniq.plugin.operations;

import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What people write about jobs and runs. A thread is the notes of one run, or those of a job that name no run. */
@ProvidedBy("notes")
public interface Notes {

    /** Newest first. */
    @Api(route = "GET /v1/notes", scope = "executions:read", jobs = Api.JobRule.FILTERED)
    Future<List<Note>> list(Caller caller, NoteFilter request);

    @Api(route = "POST /v1/notes", scope = "notes:write", creates = true)
    Future<Note> create(Caller caller, NewNote request);

    /** For its author, and for an admin of the server or of the job's team. */
    @Api(route = "DELETE /v1/notes/{id}", scope = "notes:write", jobs = Api.JobRule.FILTERED)
    Future<Void> delete(Caller caller, Id request);

    /** The thread that was written in last comes first. */
    @Api(route = "GET /v1/notes/threads", scope = "executions:read", jobs = Api.JobRule.FILTERED)
    Future<NoteThreads> threads(Caller caller, ThreadFilter request);

    @Api(route = "GET /v1/users/me/notes-seen", scope = Api.ANY, jobs = Api.JobRule.FILTERED)
    Future<NotesSeen> seen(Caller caller, Operation.None request);

    /** The mark never moves back, nor past the present. */
    @Api(route = "PUT /v1/users/me/notes-seen", scope = Api.ANY, jobs = Api.JobRule.FILTERED)
    Future<NotesSeen> markSeen(Caller caller, SeenUntil request);

    enum NoteKind {
        /** Somebody has looked at it. It alone needs no text, and it holds back no alert. */
        ACK,
        QUESTION,
        IDEA,
        NOTE
    }

    record Note(
            UUID id,
            String jobKey,
            @Nullable UUID executionId,
            NoteKind kind,
            String body,
            String authorId,
            String authorName,
            Instant createdAt) {}

    /** @param kind null means a plain note */
    record NewNote(
            String jobKey,
            @Nullable UUID executionId,
            @Nullable NoteKind kind,
            @Nullable String body) {}

    /** @param untilId only older notes than this one */
    record NoteFilter(
            @Nullable String jobKey,
            @Nullable List<UUID> executionIds,
            @Nullable UUID untilId,
            @Nullable Integer limit) {}

    record Id(UUID id) {}

    /**
     * @param mine only threads that the caller has written in
     * @param unread only threads that somebody else has written in after {@code seenAt}, or ever if that is null
     */
    record ThreadFilter(
            @Nullable Boolean mine,
            @Nullable Boolean unread,
            @Nullable Instant seenAt,
            @Nullable Integer limit) {}

    /** @param latestNoteAt of all that the caller may read, whatever the filter */
    record NoteThreads(List<NoteThread> threads, @Nullable Instant latestNoteAt, boolean hasMore) {}

    /**
     * @param execution null for a job's own thread, and once the run has left the history
     * @param notes the newest ten, newest first
     */
    record NoteThread(
            String jobKey,
            @Nullable UUID executionId,
            Executions.@Nullable ExecutionView execution,
            int noteCount,
            List<Note> notes,
            boolean mine,
            boolean unread) {}

    record SeenUntil(Instant seenAt) {}

    record NotesSeen(@Nullable Instant seenAt, long unreadThreads) {}
}
