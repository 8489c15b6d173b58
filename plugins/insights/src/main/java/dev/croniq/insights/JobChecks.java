package dev.croniq.insights;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.croniq.feature.Host;
import dev.croniq.feature.reports.Fleet;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.JobViews;
import dev.croniq.feature.reports.Needs;
import dev.croniq.feature.reports.RunnerProfile;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.insights.Concern.Found;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Attention.Case;
import dev.croniq.plugin.operations.Attention.LastResult;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs.Standing;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.store.Statistics.LastResults;
import dev.croniq.runner.common.Durations;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Says what is wrong with a job, by the runners and results of one moment. One worker at a time may use it. */
final class JobChecks {
    final Watch.Sight sight;
    private final boolean withHistory;
    private final Map<String, LastResults> results;
    private final Secrets secrets;
    private final Fleet known;
    private final Fleet live;
    private final Set<String> runnerIds;

    private JobChecks(Watch.Sight sight, boolean withHistory, List<LastResults> results, Secrets secrets) {
        this.sight = sight;
        this.withHistory = withHistory;
        this.secrets = secrets;
        this.results = results.stream().collect(toMap(LastResults::jobKey, last -> last));
        known = new Fleet(sight.runners().stream().map(RunnerReport::profile).toList());
        // While the server was away, a runner's silence said nothing about the runner.
        live = new Fleet(sight.runners().stream()
                .filter(runner -> sight.starting() || runner.status() != RunnerReport.Status.DEAD)
                // A restart needs nobody's attention.
                .map(runner ->
                        runner.silent() ? runner.profile() : runner.profile().withStopped(false))
                .toList());
        runnerIds =
                sight.runners().stream().map(runner -> runner.profile().id()).collect(toSet());
    }

    /** What the history says is only for a caller who may read it. */
    static Future<JobChecks> now(Host host, Caller caller) {
        boolean withHistory = caller.has(Scope.EXECUTIONS_READ);
        Future<List<LastResults>> results =
                withHistory ? host.store().statistics().lastResults() : Future.succeededFuture(List.of());
        return results.compose(last -> host.read(Watch.class, Watch::look)
                .compose(sight -> host.offLoop(() -> new JobChecks(
                        sight, withHistory, last, host.configuration().secrets()))));
    }

    /** The gravest first. */
    List<Found> of(JobReport job) {
        List<Found> found = new ArrayList<>();
        // Whoever paused a job has seen to it, unless a run of it still hangs.
        if (job.pause() == null) {
            Standing standing = JobViews.standing(job, sight.now());
            checkSchedules(job, standing, found);
            if (job.job().external() == null) {
                checkRunners(job, standing, found);
            }
            checkResults(job, standing, found);
        }
        Watch.Overlong overlong = sight.overlong().get(job.job().key());
        if (overlong != null && withHistory) {
            found.add(overlong(job, overlong));
        }
        found.sort(Comparator.comparing(Found::concern));
        return found;
    }

    /** A job that runs on each host has failed as long as one host's last run has. */
    Optional<LastResult> lastResult(JobReport job) {
        return marks(job).stream()
                .filter(mark -> mark.kind() == Mark.Kind.FAILED)
                .map(Mark::last)
                .max(Comparator.naturalOrder())
                .map(at -> new LastResult(job.job().key(), false, at))
                .or(() -> lastAttempt(job));
    }

    private void checkSchedules(JobReport job, Standing standing, List<Found> found) {
        job.schedules().stream().filter(schedule -> schedule.fault() != null).forEach(schedule -> {
            Instant fired = schedule.cursor().lastFiredAt();
            Instant since = later(schedule.definition().updatedAt(), fired);
            found.add(found(Concern.SCHEDULE_FAULTS, job, requireNonNull(schedule.fault()), since, null));
        });
        if (standing.overdue() && !sight.maintenance().held()) {
            found.add(found(
                    Concern.OVERDUE, job, "its next fire is more than 30 seconds late", standing.nextFireAt(), null));
        }
    }

    private void checkRunners(JobReport job, Standing standing, List<Found> found) {
        String key = job.job().key();
        Needs needs = Needs.of(job.job());
        boolean fresh = sight.starting() && runnerIds.isEmpty();
        boolean wanted = job.waiting() > 0 || (standing.status() == Standing.Status.ACTIVE && !fresh);
        if (needs.lacksSecret()) {
            // A node has the secrets of what is applied while it leads, so the lack is as old as its term.
            live.lack(key, needs)
                    .filter(lack -> job.waiting() > 0 || standing.status() == Standing.Status.ACTIVE)
                    .ifPresent(lack ->
                            found.add(found(Concern.MISSING_SECRETS, job, lack.sentence(), sight.termBegan(), null)));
            return;
        }
        Watch.Choosy choosy = sight.choosy().get(key);
        if (wanted) {
            lack(job, needs, job.definition().updatedAt(), null)
                    .or(() -> choosy == null
                            ? Optional.empty()
                            : lack(job, choosy.needs(), choosy.since(), choosy.executionId()))
                    .ifPresent(found::add);
        }
        if (job.job().routing().each() && (wanted || ranLately(job))) {
            List<String> barred = live.barred(key, needs).map(RunnerProfile::id).toList();
            if (!barred.isEmpty()) {
                String detail = "it does not run on " + Texts.cut(String.join(", ", barred), 300)
                        + ", whose API key is limited to other jobs";
                found.add(found(
                        Concern.HOSTS_LEFT_OUT, job, detail, job.definition().updatedAt(), null));
            }
        }
    }

    /** It began when the last runner that could take the job fell silent, if there was one since the job asks this. */
    private Optional<Found> lack(JobReport job, Needs needs, Instant asked, @Nullable UUID executionId) {
        String key = job.job().key();
        return live.lack(key, needs).map(lack -> {
            Optional<RunnerProfile> last = known.able(key, needs).max(Comparator.comparing(RunnerProfile::lastSeenAt));
            String detail = lack.sentence()
                    + last.filter(runner -> needs.runnerId() == null && !runner.stopped() && !runner.drained())
                            .map(runner -> "; '" + runner.id() + "' could take it, and has gone silent")
                            .orElse("");
            Instant since = later(asked, last.map(RunnerProfile::lastSeenAt).orElse(null));
            return found(Concern.NO_RUNNER, job, detail, since, executionId);
        });
    }

    private void checkResults(JobReport job, Standing standing, List<Found> found) {
        // With no next run to end it, an old failure would stay for ever. Its dead letter still does.
        Instant oldest = standing.status() == Standing.Status.ACTIVE
                ? Instant.MIN
                : sight.now().minus(Watch.LINGER);
        Instant created = job.definition().createdAt();
        boolean marked = false;
        for (Mark mark : marks(job)) {
            boolean failed = mark.kind() == Mark.Kind.FAILED;
            marked |= failed;
            if (mark.last().isAfter(oldest)) {
                found.add(found(
                        failed ? Concern.FAILING : Concern.DROPPED_FIRES,
                        job,
                        (mark.runnerId() == null ? "" : "on " + mark.runnerId() + ": ") + secrets.mask(mark.detail()),
                        mark.since().isBefore(created) ? mark.last() : mark.since(),
                        mark.executionId()));
            }
        }
        // No mark tells of a failure from before this plugin watched, or of one whose retry was cancelled.
        if (!marked && job.waiting() + job.running() == 0) {
            lastAttempt(job)
                    .filter(last -> !last.succeeded() && last.at().isAfter(oldest))
                    .ifPresent(
                            last -> found.add(found(Concern.FAILING, job, "its last attempt failed", last.at(), null)));
        }
    }

    private Found overlong(JobReport job, Watch.Overlong run) {
        Execution.Claim claim = requireNonNull(run.execution().claim());
        String detail = "it has run for %s on %s, and %s"
                .formatted(
                        Durations.approximate(Duration.between(claim.at(), sight.now())),
                        claim.runnerId(),
                        run.usual() == null
                                ? "has yet to succeed once"
                                : "usually takes up to "
                                        + Durations.approximate(run.usual().length()));
        return found(
                Concern.OVERLONG_RUNS, job, detail, claim.at(), run.execution().id());
    }

    /** Not those of an earlier job with this key, or of a host that was deleted. */
    private List<Mark> marks(JobReport job) {
        Map<String, Mark> own = withHistory ? sight.marks().get(job.job().key()) : null;
        return own == null
                ? List.of()
                : own.values().stream()
                        .filter(mark -> mark.last().isAfter(job.definition().createdAt()))
                        .filter(mark -> mark.runnerId() == null || runnerIds.contains(mark.runnerId()))
                        .sorted(Comparator.comparing(Mark::since))
                        .toList();
    }

    private Optional<LastResult> lastAttempt(JobReport job) {
        LastResults last = results.get(job.job().key());
        if (last == null) {
            return Optional.empty();
        }
        Instant at = later(later(Instant.MIN, last.successAt()), last.failureAt());
        return Optional.of(new LastResult(last.jobKey(), at.equals(last.successAt()), at))
                .filter(result -> at.isAfter(job.definition().createdAt()));
    }

    private boolean ranLately(JobReport job) {
        return lastResult(job)
                .filter(last -> last.at().isAfter(sight.now().minus(Watch.LINGER)))
                .isPresent();
    }

    private static Found found(
            Concern concern, JobReport job, String detail, @Nullable Instant since, @Nullable UUID executionId) {
        return concern.of(new Case(job.job().key(), detail, since, executionId));
    }

    private static Instant later(Instant one, @Nullable Instant other) {
        return other != null && other.isAfter(one) ? other : one;
    }
}
