package dev.croniq.plugin.operations;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Figures about the past, and the fires to come. A failure is an attempt that failed or died. */
@ProvidedBy("insights")
public interface Insights {
    @Api(route = "GET /v1/jobs/{job_key}/stats", scope = "executions:read")
    Future<JobStats> jobStats(Caller caller, StatsQuery request);

    @Api(route = "GET /v1/executions/throughput", scope = "executions:read", jobs = Api.JobRule.FILTERED)
    Future<Throughput> throughput(Caller caller, Over request);

    @Api(route = "GET /v1/insights/failures", scope = "executions:read", jobs = Api.JobRule.FILTERED)
    Future<Failures> failures(Caller caller, FailuresQuery request);

    /** The job that ran longest in all comes first. */
    @Api(route = "GET /v1/insights/runtime", scope = "executions:read", jobs = Api.JobRule.FILTERED)
    Future<Runtimes> runtime(Caller caller, Over request);

    @Api(route = "GET /v1/dashboard/forecast", scope = "jobs:read", jobs = Api.JobRule.FILTERED)
    Future<Forecast> forecast(Caller caller, ForecastQuery request);

    enum Period {
        DAY("24h", 1),
        WEEK("7d", 7),
        MONTH("30d", 30);

        private final String text;
        private final int days;

        Period(String text, int days) {
            this.text = text;
            this.days = days;
        }

        public Duration length() {
            return Duration.ofDays(days);
        }

        @JsonValue
        @Override
        public String toString() {
            return text;
        }
    }

    /** @param window null means a day */
    record Over(@Nullable Period window) {}

    record StatsQuery(String jobKey, @Nullable Integer days) {}

    /** @param successRate from 0 to 1; null if nothing ended */
    record JobStats(
            String jobKey,
            int windowDays,
            long total,
            long completed,
            long failed,
            long dead,
            @Nullable Double successRate,
            @Nullable Long p50Ms,
            @Nullable Long p95Ms,
            @Nullable Long p99Ms,
            @Nullable Instant lastSuccessAt,
            @Nullable Instant lastFailureAt) {}

    /** @param bucket {@code hour} or {@code day} */
    record Throughput(Period window, String bucket, List<Results> buckets) {}

    record Results(Instant start, long ok, long err) {}

    record FailuresQuery(@Nullable Integer days, @Nullable String tz) {}

    /** @param rows for each of the dates, the failures in each of its 24 hours */
    record Failures(int days, ZoneId timezone, List<String> dates, List<List<Long>> rows, List<Hotspot> hotspots) {}

    record Hotspot(int hour, long failures) {}

    record Runtimes(Period window, Instant since, List<JobRuntime> jobs) {}

    record JobRuntime(
            String jobKey,
            long runs,
            long failed,
            long totalMs,
            long failedMs,
            @Nullable Long waitMedianMs,
            @Nullable Long succeededMedianMs,
            @Nullable Long failedMedianMs) {}

    /** @param bucketSeconds wins over {@code bucketMinutes} */
    record ForecastQuery(
            @Nullable Integer windowMinutes,
            @Nullable Integer bucketMinutes,
            @Nullable Integer bucketSeconds) {}

    record Forecast(int windowMinutes, int bucketMinutes, int bucketSeconds, List<Fires> buckets) {}

    record Fires(Instant start, Instant end, long count, List<String> jobs) {}
}
