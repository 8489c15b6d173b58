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

/** Executions, skips and dead letters. Reads never delay a commit. Lists come newest first. */
public interface History {
    Future<Optional<Execution>> execution(UUID id);

    Future<List<Execution>> executions(ExecutionFilter filter);

    /** The executions of one job that were planned for a time in the range, ends included, earliest first. */
    Future<List<Execution>> plannedFor(String jobKey, Instant from, Instant to, int limit);

    /** The job's newest revision from before that time. */
    Future<Optional<Revision>> revision(String jobKey, Instant before);

    /** The stretches of one job that touch the range, ordered by their first planned time. */
    Future<List<Skip>> skips(String jobKey, @Nullable Instant since, @Nullable Instant until, int limit);

    /** Those of the ids that have one, in no order. */
    Future<List<DeadLetter>> deadLetters(Collection<UUID> ids);

    /** @param beforeId only letters with a smaller id, for paging */
    Future<List<DeadLetter>> deadLetters(JobSelection jobs, @Nullable UUID beforeId, int limit);

    Future<Long> countDeadLetters(JobSelection jobs);

    /** Answers how many there were. Their executions stay. */
    Future<Long> deleteDeadLetters(Collection<UUID> ids);

    /** Answers how many there were. */
    Future<Long> deleteAllDeadLetters(JobSelection jobs);
}
