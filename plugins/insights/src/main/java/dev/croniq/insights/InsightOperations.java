package dev.croniq.insights;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.croniqfile.ScheduleEdits;
import dev.croniq.feature.Host;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Insights;
import dev.croniq.plugin.store.Statistics;
import dev.croniq.plugin.store.Statistics.JobTotals;
import dev.croniq.plugin.store.Statistics.Quarter;
import dev.croniq.plugin.store.Statistics.Tally;
import dev.croniq.plugin.store.Statistics.Timing;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

record InsightOperations(Host host) implements Insights {
    private static final int MOST_DAYS = 90;
    private static final int HOURS = 24;
    private static final int HOTSPOTS = 3;

    /** Percentiles are those of a job's newest runs, so that they cost the same however long its history is. */
    private static final int SAMPLE = 1000;

    private static final int MEDIAN_SAMPLE = 15;
    private static final int JOBS_WITH_MEDIANS = 200;

    @Override
    public Future<JobStats> jobStats(Caller caller, StatsQuery request) {
        String key = request.jobKey();
        int days = Checks.within("days", request.days(), 7, 1, MOST_DAYS);
        Instant since = host.clock().instant().minus(Duration.ofDays(days));
        var totals = statistics().byJob(key, since);
        var timings = statistics().timings(List.of(key), since, SAMPLE);
        var results = statistics().lastResults();
        return Future.all(totals, timings, results).compose(read -> {
            Tally tally =
                    totals.result().stream().map(JobTotals::tally).findAny().orElse(new Tally(0, 0, 0, 0, 0));
            var last = results.result().stream()
                    .filter(job -> job.jobKey().equals(key))
                    .findAny();
            long total = tally.completed() + failures(tally);
            List<Timing> runs = timings.result().getOrDefault(key, List.of());
            JobStats stats = new JobStats(
                    key,
                    days,
                    total,
                    tally.completed(),
                    tally.failed(),
                    tally.dead(),
                    total == 0 ? null : (double) tally.completed() / total,
                    percentile(runs.stream(), Timing::durationMs, 50),
                    percentile(runs.stream(), Timing::durationMs, 95),
                    percentile(runs.stream(), Timing::durationMs, 99),
                    last.map(Statistics.LastResults::successAt).orElse(null),
                    last.map(Statistics.LastResults::failureAt).orElse(null));
            return last.isPresent()
                    ? Future.succeededFuture(stats)
                    : host.read(scheduler -> scheduler.job(key)).map(stats);
        });
    }

    @Override
    public Future<Throughput> throughput(Caller caller, Over request) {
        Period window = requireNonNullElse(request.window(), Period.DAY);
        ChronoUnit unit = window == Period.DAY ? ChronoUnit.HOURS : ChronoUnit.DAYS;
        Instant last = host.clock().instant().truncatedTo(unit);
        Instant first = last.minus(window.length()).plus(1, unit);
        return quarters(statistics(), caller, first).map(quarters -> {
            Map<Instant, Results> buckets = new TreeMap<>();
            Stream.iterate(first, start -> !start.isAfter(last), start -> start.plus(1, unit))
                    .forEach(start -> buckets.put(start, new Results(start, 0, 0)));
            for (Quarter quarter : quarters) {
                buckets.computeIfPresent(
                        quarter.start().truncatedTo(unit),
                        (start, sum) -> new Results(
                                start, sum.ok() + quarter.tally().completed(), sum.err() + failures(quarter.tally())));
            }
            return new Throughput(window, unit == ChronoUnit.HOURS ? "hour" : "day", List.copyOf(buckets.values()));
        });
    }

    @Override
    public Future<Failures> failures(Caller caller, FailuresQuery request) {
        int days = Checks.within("days", request.days(), 28, 1, MOST_DAYS);
        ZoneId zone = requireNonNullElse(ScheduleEdits.zone("tz", request.tz()), ZoneId.of("UTC"));
        LocalDate first = LocalDate.ofInstant(host.clock().instant(), zone).minusDays(days - 1);
        return quarters(statistics(), caller, first.atStartOfDay(zone).toInstant())
                .map(quarters -> {
                    long[][] rows = new long[days][HOURS];
                    for (Quarter quarter : quarters) {
                        ZonedDateTime start = quarter.start().atZone(zone);
                        long day = ChronoUnit.DAYS.between(first, start.toLocalDate());
                        if (day >= 0 && day < days) {
                            rows[(int) day][start.getHour()] += failures(quarter.tally());
                        }
                    }
                    List<Hotspot> hotspots = IntStream.range(0, HOURS)
                            .mapToObj(hour -> new Hotspot(
                                    hour,
                                    Arrays.stream(rows)
                                            .mapToLong(row -> row[hour])
                                            .sum()))
                            .filter(spot -> spot.failures() > 0)
                            .sorted(Comparator.comparingLong(Hotspot::failures).reversed())
                            .limit(HOTSPOTS)
                            .toList();
                    return new Failures(
                            days,
                            zone,
                            first.datesUntil(first.plusDays(days))
                                    .map(LocalDate::toString)
                                    .toList(),
                            Arrays.stream(rows)
                                    .map(row -> Arrays.stream(row).boxed().toList())
                                    .toList(),
                            hotspots);
                });
    }

    @Override
    public Future<Runtimes> runtime(Caller caller, Over request) {
        Period window = requireNonNullElse(request.window(), Period.DAY);
        Instant since = host.clock().instant().minus(window.length()).truncatedTo(ChronoUnit.HOURS);
        return statistics().byJob(null, since).compose(all -> {
            List<JobTotals> jobs = all.stream()
                    .filter(job -> caller.mayUse(job.jobKey()))
                    .sorted(Comparator.comparingLong(
                                    (JobTotals job) -> job.tally().totalMs())
                            .reversed())
                    .toList();
            List<String> sampled = jobs.stream()
                    .limit(JOBS_WITH_MEDIANS)
                    .map(JobTotals::jobKey)
                    .toList();
            int sample = Math.max(MEDIAN_SAMPLE, SAMPLE / Math.max(1, sampled.size()));
            return statistics()
                    .timings(sampled, since, sample)
                    .map(timings -> new Runtimes(
                            window,
                            since,
                            jobs.stream()
                                    .map(job -> runtime(job, timings.getOrDefault(job.jobKey(), List.of())))
                                    .toList()));
        });
    }

    /** Of the caller's jobs, also those that are gone. */
    static Future<List<Quarter>> quarters(Statistics statistics, Caller caller, Instant since) {
        return caller.jobKeys().isEmpty()
                ? statistics.byQuarter(since)
                : statistics
                        .byJob(null, since)
                        .compose(all -> statistics.byQuarter(
                                since,
                                all.stream()
                                        .map(JobTotals::jobKey)
                                        .filter(caller::mayUse)
                                        .toList()));
    }

    private static JobRuntime runtime(JobTotals job, List<Timing> runs) {
        Tally tally = job.tally();
        return new JobRuntime(
                job.jobKey(),
                tally.completed() + failures(tally),
                failures(tally),
                tally.totalMs(),
                tally.failedMs(),
                percentile(runs.stream(), Timing::waitMs, 50),
                percentile(runs.stream().filter(Timing::succeeded), Timing::durationMs, 50),
                percentile(runs.stream().filter(run -> !run.succeeded()), Timing::durationMs, 50));
    }

    @Override
    public Future<Forecast> forecast(Caller caller, ForecastQuery request) {
        Forecaster forecaster = new Forecaster(request, host.clock().instant());
        return host.withJobs(caller, forecaster::of);
    }

    /** By the nearest rank, so that the figure is one that a run really had. */
    private static @Nullable Long percentile(Stream<Timing> runs, ToLongFunction<Timing> measure, int percent) {
        long[] sorted = runs.mapToLong(measure).sorted().toArray();
        return sorted.length == 0 ? null : sorted[(sorted.length * percent + 99) / 100 - 1];
    }

    private static long failures(Tally tally) {
        return tally.failed() + tally.dead();
    }

    private Statistics statistics() {
        return host.store().statistics();
    }
}
