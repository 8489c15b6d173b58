package dev.croniq.insights.timeline;

import static java.util.stream.Collectors.toMap;

import dev.croniq.feature.Host;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.JobSearch;
import dev.croniq.feature.reports.Maintenance;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Timelines;
import dev.croniq.plugin.operations.Timelines.Outage;
import dev.croniq.plugin.operations.Timelines.Timeline;
import dev.croniq.plugin.store.Activity;
import dev.croniq.plugin.store.Statistics.JobTotals;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** One request with the jobs and runners that its caller may see, and the reading that both kinds of rows need. */
record Scene(
        Host host,
        Caller caller,
        Timelines.Query query,
        Window window,
        List<JobReport> jobs,
        List<RunnerReport> runners,
        Maintenance maintenance) {
    /** How many runs one request reads, and how many fires it lists. */
    static final int MOST_RUNS = 60_000;

    record Results(long all, long failed) {
        static final Results NONE = new Results(0, 0);
    }

    Activity activity() {
        return host.store().activity();
    }

    /** By job, for the window's hours. It has jobs that are gone, too. */
    Future<Map<String, Results>> results() {
        var statistics = host.store().statistics();
        return statistics
                .byJob(null, window.firstHour())
                .compose(since -> statistics.byJob(null, window.afterLastHour()).map(after -> {
                    Map<String, Results> results = new HashMap<>();
                    since.forEach(job -> add(results, job, 1));
                    after.forEach(job -> add(results, job, -1));
                    results.keySet().removeIf(key -> !caller.mayUse(key));
                    return results;
                }));
    }

    /** The keys of the jobs that the request asks for. */
    List<String> chosen(Map<String, Results> results) {
        return jobs.stream()
                .map(JobReport::job)
                .filter(job -> query.search() == null || JobSearch.mentions(job, query.search()))
                .map(job -> job.key())
                .filter(key ->
                        !onlyFailed() || results.getOrDefault(key, Results.NONE).failed() > 0)
                .toList();
    }

    boolean onlyFailed() {
        return Boolean.TRUE.equals(query.failed());
    }

    /** As many of the jobs as can be read run by run, the rarest first. */
    static List<String> affordable(List<String> keys, ToLongFunction<String> runs) {
        List<String> chosen = new ArrayList<>();
        long sum = 0;
        for (String key : keys.stream().sorted(Comparator.comparingLong(runs)).toList()) {
            sum += runs.applyAsLong(key);
            if (sum <= MOST_RUNS) {
                chosen.add(key);
            }
        }
        return chosen;
    }

    Future<ComingFires> coming(List<String> keys, int mostSingly) {
        return host.offLoop(() -> window.to().isAfter(window.now())
                        ? jobs.stream().collect(toMap(job -> job.job().key(), job -> job))
                        : Map.<String, JobReport>of())
                .compose(byKey -> activity()
                        .latestSuccesses(ComingFires.withEarlier(keys, byKey))
                        .map(successes -> new ComingFires(byKey, successes, window, maintenance, mostSingly)));
    }

    Future<List<Activity.Outage>> missed() {
        return activity()
                .outages(window.from(), window.to())
                .map(all ->
                        all.stream().filter(one -> caller.mayUse(one.jobKey())).toList());
    }

    Timeline answer(int total, int leftOut, List<Timelines.Row> rows, Stream<Outage> outages) {
        return new Timeline(
                window.from(),
                window.to(),
                window.now(),
                total,
                leftOut,
                rows,
                Stream.concat(outages, Outages.ofMaintenance(maintenance, window))
                        .filter(outage -> window.touches(outage.from(), outage.to()))
                        .toList());
    }

    private static void add(Map<String, Results> results, JobTotals job, int sign) {
        long failed = sign * (job.tally().failed() + job.tally().dead());
        results.merge(
                job.jobKey(),
                new Results(sign * job.tally().completed() + failed, failed),
                (a, b) -> new Results(a.all() + b.all(), a.failed() + b.failed()));
    }
}
