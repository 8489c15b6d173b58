package dev.croniq.insights;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.croniq.feature.Configuration;
import dev.croniq.feature.reports.BackfillPlan;
import dev.croniq.feature.reports.ExecutionViews;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.JobSearch;
import dev.croniq.feature.reports.JobViews;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Dashboard.JobQuery;
import dev.croniq.plugin.operations.Dashboard.JobRow;
import dev.croniq.plugin.operations.Dashboard.Result;
import dev.croniq.plugin.operations.Dashboard.Trouble;
import dev.croniq.schedule.EventSchedule;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks the jobs that a query asks for, each with the gravest of what is wrong with it. */
record JobBoard(JobChecks checks) {
    private static final Map<Concern, Trouble.Kind> BADGES = Map.of(
            Concern.SCHEDULE_FAULTS, Trouble.Kind.BROKEN,
            Concern.MISSING_SECRETS, Trouble.Kind.BROKEN,
            Concern.NO_RUNNER, Trouble.Kind.NO_RUNNER,
            Concern.OVERDUE, Trouble.Kind.OVERDUE,
            Concern.FAILING, Trouble.Kind.FAILING,
            Concern.HOSTS_LEFT_OUT, Trouble.Kind.HOSTS_LEFT_OUT,
            Concern.DROPPED_FIRES, Trouble.Kind.DROPPED_FIRES,
            Concern.OVERLONG_RUNS, Trouble.Kind.OVERLONG);

    record Page(int total, List<Entry> entries) {}

    record Entry(JobReport job, String timezone, @Nullable Trouble trouble) {
        /** @param executions the job's newest, in that order */
        JobRow row(List<Execution> executions, Caller caller, Configuration configuration) {
            return new JobRow(
                    configuration.view(job, caller),
                    timezone,
                    trouble,
                    executions.stream()
                            .map(run -> ExecutionViews.of(run, configuration.secrets()))
                            .map(run -> new Result(run.id(), run.state(), run.scheduledFor(), run.durationMs()))
                            .toList(),
                    BackfillPlan.isPossibleFor(job),
                    job.schedules().stream()
                            .flatMap(schedule -> EventSchedule.jobsBefore(
                                    schedule.definition().value())
                                    .stream())
                            .filter(caller::mayUse)
                            .distinct()
                            .toList());
        }
    }

    Page page(List<JobReport> jobs, JobQuery query, int offset, int limit) {
        List<JobReport> selected = select(jobs, query);
        return new Page(
                selected.size(),
                selected.stream()
                        .skip(offset)
                        .limit(limit)
                        .map(job -> new Entry(
                                job,
                                JobViews.standing(job, checks.sight.now()).timezone(),
                                trouble(job).orElse(null)))
                        .toList());
    }

    private List<JobReport> select(List<JobReport> jobs, JobQuery query) {
        Stream<JobReport> matching = jobs.stream().filter(job -> matches(job.job(), query));
        if (query.show() == null) {
            return matching.toList();
        }
        return switch (query.show()) {
            case ATTENTION -> ordered(matching, job -> trouble(job).map(Trouble::kind));
            case UPCOMING -> ordered(matching, JobReport::nextFire);
            case RUNNING -> matching.filter(job -> job.running() > 0).toList();
            case PAUSED -> matching.filter(job -> job.pause() != null).toList();
        };
    }

    private Optional<Trouble> trouble(JobReport job) {
        return checks.of(job).stream()
                .findFirst()
                .map(found -> new Trouble(
                        requireNonNull(BADGES.get(found.concern())),
                        found.what().detail(),
                        found.what().since(),
                        found.concern().remedy));
    }

    private static boolean matches(Job job, JobQuery query) {
        return (query.jobKey() == null || query.jobKey().equals(job.key()))
                && (query.tag() == null || job.tags().contains(query.tag()))
                && (query.search() == null || JobSearch.mentions(job, query.search()));
    }

    /** The jobs that have a rank, the lowest first. Each is ranked once, since that may search its schedules. */
    private static <R extends Comparable<R>> List<JobReport> ordered(
            Stream<JobReport> jobs, Function<JobReport, Optional<R>> rank) {
        return jobs.flatMap(job -> rank.apply(job).map(found -> Map.entry(found, job)).stream())
                .sorted(comparing(Map.Entry::getKey))
                .map(Map.Entry::getValue)
                .toList();
    }
}
