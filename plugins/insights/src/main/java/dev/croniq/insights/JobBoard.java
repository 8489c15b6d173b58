package dev.croniq.insights;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.croniq.feature.reports.ExecutionViews;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.JobViews;
import dev.croniq.feature.reports.Needs;
import dev.croniq.feature.reports.RunnerProfile;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Dashboard.JobQuery;
import dev.croniq.plugin.operations.Dashboard.JobRow;
import dev.croniq.plugin.operations.Dashboard.Result;
import dev.croniq.plugin.operations.Dashboard.Trouble;
import dev.croniq.plugin.operations.Executions.ExecutionView;
import dev.croniq.plugin.operations.Jobs.Standing;
import dev.croniq.plugin.store.Statistics.LastResults;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Judges jobs by the runners and results of one moment, and picks those that a query asks for. */
final class JobBoard {
    private static final int LONGEST_DETAIL = 500;

    private final List<RunnerProfile> live;
    private final Set<String> failing;
    private final Instant now;

    JobBoard(List<RunnerReport> runners, List<LastResults> results, Instant now) {
        this.now = now;
        live = runners.stream()
                .filter(runner -> runner.status() != RunnerReport.Status.DEAD)
                .map(RunnerReport::profile)
                .toList();
        failing = results.stream()
                .filter(last -> last.failureAt() != null
                        && (last.successAt() == null || last.failureAt().isAfter(last.successAt())))
                .map(LastResults::jobKey)
                .collect(toSet());
    }

    List<JobReport> select(List<JobReport> jobs, JobQuery query) {
        Stream<JobReport> matching = jobs.stream().filter(job -> matches(job.job(), query));
        if (query.show() == null) {
            return matching.toList();
        }
        return switch (query.show()) {
            case ATTENTION -> ordered(matching, job -> trouble(job, List.of()).map(Trouble::kind));
            case UPCOMING -> ordered(matching, JobReport::nextFire);
            case RUNNING -> matching.filter(job -> job.running() > 0).toList();
            case PAUSED -> matching.filter(job -> job.pause() != null).toList();
        };
    }

    /** @param executions the job's newest, in that order */
    JobRow row(JobReport job, List<Execution> executions, Caller caller, Secrets secrets) {
        List<ExecutionView> recent =
                executions.stream().map(run -> ExecutionViews.of(run, secrets)).toList();
        return new JobRow(
                JobViews.of(job, caller, secrets),
                JobViews.standing(job, now).timezone(),
                trouble(job, recent).orElse(null),
                recent.stream()
                        .map(run -> new Result(run.id(), run.state(), run.scheduledFor(), run.durationMs()))
                        .toList());
    }

    private Optional<Trouble> trouble(JobReport job, List<ExecutionView> recent) {
        Standing standing = JobViews.standing(job, now);
        if (standing.configError() != null) {
            return Optional.of(new Trouble(Trouble.Kind.BROKEN, "A schedule cannot fire: " + standing.configError()));
        }
        if (job.waiting() > 0 && live.stream().noneMatch(job::suits)) {
            return Optional.of(new Trouble(
                    Trouble.Kind.NO_RUNNER,
                    "It waits for " + Needs.of(job.job()).inWords()));
        }
        if (standing.overdue()) {
            return Optional.of(new Trouble(Trouble.Kind.OVERDUE, "Its next fire is more than 30 seconds late"));
        }
        // Whoever paused a failing job has seen to it.
        if (job.pause() == null && failing.contains(job.job().key())) {
            return Optional.of(new Trouble(Trouble.Kind.FAILING, lastError(recent)));
        }
        return Optional.empty();
    }

    private static String lastError(List<ExecutionView> recent) {
        return recent.stream()
                .filter(run -> run.state() == Execution.State.FAILED || run.state() == Execution.State.DEAD)
                .map(ExecutionView::error)
                .filter(Objects::nonNull)
                .findFirst()
                .map(error -> Texts.cut(error, LONGEST_DETAIL))
                .orElse("Its last attempt failed");
    }

    private static boolean matches(Job job, JobQuery query) {
        return (query.jobKey() == null || query.jobKey().equals(job.key()))
                && (query.tag() == null || job.tags().contains(query.tag()))
                && (query.search() == null || mentions(job, query.search().toLowerCase(Locale.ROOT)));
    }

    private static boolean mentions(Job job, String part) {
        return Stream.concat(Stream.of(job.key(), job.description()), job.tags().stream())
                .anyMatch(text -> text != null && text.toLowerCase(Locale.ROOT).contains(part));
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
