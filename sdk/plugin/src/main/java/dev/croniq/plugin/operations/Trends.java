package dev.croniq.plugin.operations;

import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a job has fared over time. */
@ProvidedBy("insights")
public interface Trends {

    /** By the hour for a day, and otherwise by the days of the zone. */
    @Api(route = "GET /v1/jobs/{job_key}/trend", scope = "executions:read")
    Future<JobTrend> ofJob(Caller caller, TrendQuery request);

    /** @param window null means 30 days */
    record TrendQuery(
            String jobKey,
            Insights.@Nullable Period window,
            @Nullable String tz) {}

    /** @param sampled whether there were so many runs that the lateness is that of a part of them */
    record JobTrend(TrendSpan total, List<TrendSpan> buckets, boolean sampled) {}

    /** Attempts count where they ended, and their lateness where they started. */
    record TrendSpan(
            Instant start,
            Instant end,
            long completed,
            long failed,
            @Nullable Long lateMedianMs,
            @Nullable Long lateMaxMs) {}
}
