package dev.croniq.plugin.store;

import dev.croniq.plugin.OperationException;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Figures about executions that completed, failed or died, by the time at which they ended. They come from tallies
 * that commits keep, so they cost the same however many executions there are, and outlast {@code keep_last}.
 */
public interface Statistics {
    /** All jobs together, for each quarter of an hour that has any, oldest first. Quarters fit every time zone. */
    Future<List<Quarter>> byQuarter(Instant since);

    /** The same for these jobs alone. Their older tallies are by the hour, and count for its first quarter. */
    default Future<List<Quarter>> byQuarter(Instant since, List<String> jobKeys) {
        return Future.failedFuture(
                new OperationException(501, "not_supported", "this store has no charts of some jobs"));
    }

    /** For one job or for each, from the start of the hour of {@code since}. */
    Future<List<JobTotals>> byJob(@Nullable String jobKey, Instant since);

    /** Each job's newest {@code limit} executions that ran and were created since then, for percentiles. */
    Future<Map<String, List<Timing>>> timings(List<String> jobKeys, Instant since, int limit);

    /** One job's tallies by the hour, or by the quarter for the newest. They cost the same however many jobs there are. */
    default Future<List<Quarter>> hoursOf(String jobKey, Instant from, Instant before) {
        return byQuarter(from, List.of(jobKey));
    }

    /** How late a job's executions started, of those created in that time. Of very many it gives an even sample. */
    default Future<Starts> starts(String jobKey, Instant from, Instant before) {
        return Future.failedFuture(new OperationException(501, "not_supported", "this store does not tell lateness"));
    }

    /** For each job that has a result on record. */
    Future<List<LastResults>> lastResults();

    record Tally(long completed, long failed, long dead, long totalMs, long failedMs) {}

    record Quarter(Instant start, Tally tally) {}

    record JobTotals(String jobKey, Tally tally) {}

    /** @param waitMs from when it was due until it was claimed */
    record Timing(boolean succeeded, long waitMs, long durationMs) {}

    /** @param lateMs since it was due, which for a missed fire is its planned time */
    record Start(Instant at, long lateMs) {}

    /** @param runs without the slots of backfills, which are meant to wait */
    record Starts(List<Start> runs, boolean sampled) {}

    record LastResults(
            String jobKey,
            @Nullable Instant successAt,
            @Nullable Instant failureAt) {}
}
