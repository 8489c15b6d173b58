package dev.croniq.plugin.store;

import dev.croniq.plugin.model.DeadLetter;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Skip;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Executions, skips and dead letters. Reads never delay a commit. Lists come newest first. A list of whole executions or
 * letters fails with {@link dev.croniq.plugin.Pages#tooLarge} rather than fill the heap.
 */
public interface History {
    Future<Optional<Execution>> execution(UUID id);

    /** The execution or, if it was retried, the newest of its retries. */
    default Future<Optional<Execution>> lastAttempt(UUID id) {
        return execution(id)
                .compose(found -> found.map(Execution::outcome)
                        .map(Execution.Outcome::retryId)
                        .map(this::lastAttempt)
                        .orElseGet(() -> Future.succeededFuture(found)));
    }

    /** The newest of a task's executions that have finished. */
    Future<Optional<Execution>> endedTask(String jobKey, String taskId);

    Future<List<Execution>> executions(ExecutionFilter filter);

    /** As {@link #executions}, but any number of them fit: their metadata and other long texts may be cut or left out. */
    default Future<List<Execution>> outlines(ExecutionFilter filter) {
        return executions(filter);
    }

    /** The outlines of one job's executions that were planned for a time in the range, ends included, earliest first. */
    Future<List<Execution>> plannedFor(String jobKey, Instant from, Instant to, int limit);

    /** The job's newest revision from before that time. */
    Future<Optional<Revision>> revision(String jobKey, Instant before);

    /** The job's revisions, newest first, and only those below the id if there is one. */
    Future<List<Revision>> revisions(String jobKey, @Nullable UUID beforeId, int limit);

    /** The stretches of one job that touch the range, ordered by their first planned time. */
    Future<List<Skip>> skips(String jobKey, @Nullable Instant since, @Nullable Instant until, int limit);

    /** Those of up to 1,000 ids that have one, in no order. */
    Future<List<DeadLetter>> deadLetters(Collection<UUID> ids);

    /** @param beforeId only letters with a smaller id, for paging */
    Future<List<DeadLetter>> deadLetters(JobSelection jobs, @Nullable UUID beforeId, int limit);

    default Future<List<UUID>> deadLetterIds(JobSelection jobs, int limit) {
        return deadLetters(jobs, null, limit)
                .map(letters ->
                        letters.stream().map(letter -> letter.execution().id()).toList());
    }

    Future<Long> countDeadLetters(JobSelection jobs);

    /** Answers how many there were. Their executions stay. */
    Future<Long> deleteDeadLetters(Collection<UUID> ids);

    /** Answers how many there were. */
    Future<Long> deleteAllDeadLetters(JobSelection jobs);
}
