package dev.croniq.plugin.store;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Skip;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What many jobs did in a stretch of time, in the few columns that a picture needs. Lists come in no order. */
public interface Activity {
    /**
     * The executions that ran, or failed without a start, between these times. It may miss one that was made before
     * {@code from} and has ended, if the job had more than ten others made in between.
     */
    Future<List<Run>> runs(List<String> jobKeys, Instant from, Instant to);

    /** For each job that has any, the runs that are due at this time and have not started. */
    Future<List<Waiting>> waiting(List<String> jobKeys, Instant now);

    /** The newest few successes of each job. */
    Future<List<Run>> latestSuccesses(List<String> jobKeys);

    /** The tallies of each job, for the hours that begin at {@code from}, a whole hour, or later and before {@code to}. */
    Future<List<Hour>> hours(List<String> jobKeys, Instant from, Instant to);

    /** The skips that touch the range. Those of one job and reason that begin in the same {@code step} come as one. */
    Future<List<Skipped>> skips(List<String> jobKeys, Instant from, Instant to, Duration step);

    /** For every job, the stretches from a fire that was missed until the server was back. */
    Future<List<Outage>> outages(Instant from, Instant to);

    /**
     * @param end when its result came, which may be long after it was done; null while it runs
     * @param durationMs as its runner measured it
     * @param missedAt the planned time, if it catches up on a missed fire
     */
    record Run(
            UUID id,
            String jobKey,
            Execution.State state,
            @Nullable String runnerId,
            Instant due,
            Instant start,
            @Nullable Instant end,
            @Nullable Long durationMs,
            @Nullable Instant missedAt) {}

    record Waiting(String jobKey, Instant firstDue, Instant lastDue, long count) {}

    /** The results of the executions that ended in that hour. */
    record Hour(String jobKey, Instant start, long succeeded, long failed) {}

    record Skipped(String jobKey, Instant from, Instant to, long count, Skip.Reason reason) {}

    record Outage(String jobKey, Instant from, Instant to) {}
}
