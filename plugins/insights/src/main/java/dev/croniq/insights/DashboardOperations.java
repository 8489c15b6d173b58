package dev.croniq.insights;

import static java.util.stream.Collectors.toMap;

import dev.croniq.feature.Host;
import dev.croniq.feature.Owners;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.JobViews;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Dashboard;
import dev.croniq.plugin.operations.Insights;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Runners;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.Server;
import dev.croniq.plugin.store.ExecutionFilter;
import dev.croniq.plugin.store.Statistics;
import dev.croniq.plugin.store.Statistics.Tally;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

record DashboardOperations(Host host) implements Dashboard {
    private static final int USUAL_PAGE = 50;
    private static final int LARGEST_PAGE = 200;
    private static final int RECENT = 15;
    private static final Duration QUARTER = Duration.ofMinutes(15);
    private static final Duration PAST = Duration.ofHours(6);
    private static final Insights.ForecastQuery AHEAD = new Insights.ForecastQuery(180, 15, null);
    private static final Tally NOTHING = new Tally(0, 0, 0, 0, 0);

    @Override
    public Future<JobPage> jobs(Caller caller, JobQuery request) {
        int offset = Checks.within("offset", request.offset(), 0, 0, Integer.MAX_VALUE);
        int limit = Checks.within("limit", request.limit(), USUAL_PAGE, 1, LARGEST_PAGE);
        return JobChecks.now(host, caller)
                .compose(checks -> host.withJobs(
                        caller, jobs -> new JobBoard(checks).page(owned(jobs, request), request, offset, limit)))
                .compose(page -> Future.all(page.entries().stream()
                                .map(entry -> row(caller, entry))
                                .toList())
                        .map(rows -> new JobPage(page.total(), rows.list())));
    }

    /** Those of the source and the team that the query names, if it does. */
    private List<JobReport> owned(List<JobReport> jobs, JobQuery query) {
        Owners owners = host.configuration().owners();
        return jobs.stream()
                .filter(job -> query.source() == null || query.source().equals(JobViews.sourceOf(job)))
                .filter(job ->
                        query.team() == null || owners.of(job.job().key()).equals(Optional.of(query.team())))
                .toList();
    }

    private Future<JobRow> row(Caller caller, JobBoard.Entry entry) {
        return (caller.has(Scope.EXECUTIONS_READ)
                        ? host.store()
                                .history()
                                .outlines(ExecutionFilter.newest(RECENT)
                                        .withJobKey(entry.job().job().key()))
                        : Future.succeededFuture(List.<Execution>of()))
                .compose(found -> host.offLoop(() -> entry.row(found, caller, host.configuration())));
    }

    @Override
    public Future<Overview> overview(Caller caller, Operation.None request) {
        Instant now = host.clock().instant();
        Instant start = Instant.ofEpochSecond(now.getEpochSecond() / QUARTER.toSeconds() * QUARTER.toSeconds())
                .minus(PAST);
        return InsightOperations.quarters(host.store().statistics(), caller, start)
                .compose(past -> host.withJobs(
                        caller,
                        jobs -> new Overview(
                                jobs.size(),
                                jobs.stream().filter(job -> job.pause() != null).count(),
                                timeline(
                                        start,
                                        past,
                                        new Forecaster(AHEAD, now).of(jobs).buckets()))));
    }

    @Override
    public Future<Server.Health> load(Caller caller, Operation.None request) {
        Future<Server.Health> whole = host.operations().server().health(caller, request);
        if (caller.jobKeys().isEmpty()) {
            return whole;
        }
        return whole.compose(server -> host.operations()
                .runners()
                .list(caller.with(Set.of(Scope.RUNNERS_READ), null), request)
                .map(runners -> runners.stream()
                        .collect(Collectors.groupingBy(Runners.RunnerView::status, Collectors.counting())))
                .compose(runners -> host.withJobs(
                        caller,
                        jobs -> new Server.Health(
                                server.status(),
                                runners.getOrDefault(Runners.Status.ONLINE, 0L),
                                runners.getOrDefault(Runners.Status.STALE, 0L),
                                runners.getOrDefault(Runners.Status.STOPPED, 0L),
                                runners.getOrDefault(Runners.Status.DEAD, 0L),
                                jobs.stream().mapToInt(JobReport::waiting).sum(),
                                jobs.stream().mapToInt(JobReport::running).sum(),
                                server.maintenance()))));
    }

    private static List<Quarter> timeline(Instant start, List<Statistics.Quarter> past, List<Insights.Fires> ahead) {
        Map<Instant, Tally> tallies =
                past.stream().collect(toMap(Statistics.Quarter::start, Statistics.Quarter::tally));
        Map<Instant, Long> planned = ahead.stream().collect(toMap(Insights.Fires::start, Insights.Fires::count));
        return Stream.iterate(start, at -> at.plus(QUARTER))
                .limit(PAST.dividedBy(QUARTER) + ahead.size())
                .map(at -> {
                    Tally tally = tallies.getOrDefault(at, NOTHING);
                    return new Quarter(
                            at, tally.completed(), tally.failed() + tally.dead(), planned.getOrDefault(at, 0L));
                })
                .toList();
    }
}
