package dev.croniq.alerts;

import static dev.croniq.plugin.alert.Alert.Kind.JOB_BLOCKED;
import static dev.croniq.plugin.alert.Alert.Kind.JOB_MISSED_FIRE;
import static dev.croniq.plugin.alert.Alert.Kind.JOB_SLA_MISSED;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.turns.JobView;
import dev.croniq.feature.turns.RunView;
import dev.croniq.feature.turns.Turn;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Skip;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Raises the alerts about a job that is late: it waits too long, runs too long, or has missed a fire. */
final class DelayChecks {
    /** Such a rule for missed fires hears at once of each stretch of dropped ones. The others wait for a start. */
    private static final Predicate<AlertRule> UNTIMED = rule -> !rule.hasOwnTime();

    private final Turn turn;
    private final Troubles troubles;
    private final AlertWording wording;

    /** For jobs whose waiting fire was replaced by the next, so that none of them alone waits long. */
    private final Map<String, Instant> starvedSince = new HashMap<>();

    private Instant lastMaintenance = Instant.EPOCH;

    DelayChecks(Turn turn, Troubles troubles, AlertWording wording) {
        this.turn = turn;
        this.troubles = troubles;
        this.wording = wording;
    }

    void noteMaintenance() {
        lastMaintenance = turn.now();
    }

    void started(RunView run) {
        String key = run.job().key();
        Subject job = Subject.job(key);
        starvedSince.remove(key);
        Instant planned = earliest(troubles.of(job).owedSince, plannedTime(run));
        if (troubles.of(job).owedSince != null) {
            troubles.edit(job).owedSince = null;
        }
        if (planned != null) {
            checkOwed(job, planned, () -> wording.missed(key, planned, "the job started only now"));
            Instant own = requireNonNullElse(plannedTime(run), run.execution().scheduledFor());
            troubles.clear(JOB_MISSED_FIRE, job, rule -> rule.hasOwnTime() && !run.isCatchUp() && !isOver(own, rule));
        }
        unblock(run, job);
    }

    /** A stretch of dropped fires lasts until a run has got through with none dropped behind it. */
    void ended(RunView run) {
        Subject job = Subject.job(run.job().key());
        Instant dropped = troubles.of(job).droppedAt;
        // A drop that lies ahead means that the clock has stepped back.
        if (dropped != null && (!run.execution().createdAt().isBefore(dropped) || dropped.isAfter(turn.now()))) {
            troubles.edit(job).droppedAt = null;
            troubles.clear(JOB_MISSED_FIRE, job, UNTIMED);
            unblock(run, job);
        }
    }

    private void unblock(RunView run, Subject job) {
        if (troubles.of(job).droppedAt == null) {
            troubles.clear(JOB_BLOCKED, job, rule -> {
                RunView first = run.job().longestWaiting();
                return first == null || (!isOver(dueSince(run), rule) && !isOver(dueSince(first), rule));
            });
        }
    }

    void cancelledWaiting(RunView run, boolean expired) {
        Subject job = Subject.job(run.job().key());
        if (expired) {
            troubles.edit(job).droppedAt = turn.now();
            troubles.raiseOnce(JOB_BLOCKED, job, any -> true, () -> wording.expired(run, JOB_BLOCKED));
            // The default rule has just told of it, or has left that to a rule that did.
            troubles.raiseOnce(
                    JOB_MISSED_FIRE,
                    job,
                    UNTIMED.and(rule -> rule.origin() != AlertRule.Origin.DEFAULT),
                    () -> wording.expired(run, JOB_MISSED_FIRE));
        }
        boolean replaced =
                run.job().hasDue() && (run.isEphemeral() || run.job().job().overlap() == Job.Overlap.REPLACE);
        if (replaced) {
            starvedSince.putIfAbsent(run.job().key(), dueSince(run));
        }
        if (expired || replaced) {
            owe(job, plannedTime(run));
        }
    }

    /** @param fault why the schedule cannot fire as it stands */
    void skipped(Skip skip, @Nullable String fault) {
        Subject job = Subject.job(skip.jobKey());
        if (fault != null && skip.reason() == Skip.Reason.CLOSED) {
            owe(job, skip.from());
            troubles.raiseOnce(JOB_BLOCKED, job, any -> true, () -> wording.faulty(skip.jobKey(), fault));
        } else if (isDropped(skip)) {
            owe(job, skip.from());
            // A full queue drops one fire after another, while each outage is news.
            if (skip.reason() != Skip.Reason.QUEUE_FULL && !turn.now().equals(troubles.of(job).droppedAt)) {
                troubles.clear(JOB_MISSED_FIRE, job, UNTIMED);
            }
            troubles.raiseOnce(JOB_MISSED_FIRE, job, UNTIMED, () -> wording.dropped(skip));
            if (troubles.rules(JOB_MISSED_FIRE, job).stream().anyMatch(UNTIMED)) {
                troubles.edit(job).droppedAt = turn.now();
            }
        }
    }

    /** Whether nobody meant these fires to be left out. Maintenance and retirement are, but only those that come again. */
    private boolean isDropped(Skip skip) {
        boolean away = skip.reason() == Skip.Reason.MAINTENANCE || skip.reason() == Skip.Reason.RETIRED;
        if (skip.reason() != Skip.Reason.MISSED && !away) {
            return skip.reason() == Skip.Reason.QUEUE_FULL;
        }
        Instant since = turn.scheduler().maintenance().activeSince(skip.to());
        boolean meant = away || (since != null && !since.isAfter(skip.from()));
        // An external job runs whether or not the server is there to hear of it.
        return troubles.job(skip.jobKey()).stream()
                .filter(report -> report.job().external() == null)
                .flatMap(report -> report.schedules().stream())
                .map(schedule -> schedule.definition().value())
                .anyMatch(schedule -> schedule.id().equals(skip.scheduleId())
                        && (!meant || schedule.expression().strip().regionMatches(true, 0, "once", 0, 4)));
    }

    /** @param runnersCouldCome whether they have had time to find this term */
    void check(JobView entry, boolean runnersCouldCome) {
        Subject job = Subject.job(entry.key());
        if (runnersCouldCome) {
            RunView first = entry.hasDue() ? entry.longestWaiting() : null;
            checkWaiting(entry, job, first);
            Instant planned = earliest(troubles.of(job).owedSince, first == null ? null : plannedTime(first));
            if (planned != null) {
                checkOwed(
                        job,
                        planned,
                        () -> wording.missed(
                                entry.key(),
                                planned,
                                first == null
                                        ? "it was left out, and the job has not started since"
                                        : wording.why(first)));
            }
        }
        RunView longest = entry.longestRunning();
        if (longest != null) {
            checkRunning(longest, job);
        }
    }

    private void checkWaiting(JobView entry, Subject job, @Nullable RunView first) {
        if (first == null) {
            starvedSince.remove(entry.key());
            Trouble trouble = troubles.of(job);
            if (trouble.lasts(JOB_BLOCKED) && trouble.droppedAt == null && !entry.hasFaultySchedule()) {
                troubles.clear(JOB_BLOCKED, job);
            }
            return;
        }
        Instant since = requireNonNull(earliest(starvedSince.get(entry.key()), dueSince(first)));
        // Waiting during maintenance is what maintenance is for, unless a rule asks to hear of it.
        troubles.raiseOnce(
                JOB_BLOCKED,
                job,
                rule -> isOver(since, rule) && (rule.hasOwnTime() || isOver(lastMaintenance, rule)),
                () -> wording.waiting(first, since));
    }

    private void checkOwed(Subject job, Instant planned, Supplier<Alert> alert) {
        troubles.raiseOnce(JOB_MISSED_FIRE, job, rule -> rule.hasOwnTime() && isOver(planned, rule), alert);
    }

    /** One alert for the attempt that has run longest, and another when a different one has taken its place. */
    private void checkRunning(RunView longest, Subject job) {
        Instant start = requireNonNull(longest.execution().claim()).at();
        Predicate<AlertRule> over = rule -> rule.hasOwnTime() ? isOver(start, rule) : longest.isOverlong(turn.now());
        UUID id = longest.execution().id();
        troubles.clear(
                JOB_SLA_MISSED,
                job,
                over.and(rule -> !id.equals(troubles.of(job).mark(JOB_SLA_MISSED, rule.name()).executionId)));
        for (AlertRule rule : troubles.rules(JOB_SLA_MISSED, job)) {
            if (over.test(rule)) {
                troubles.raiseOnce(rule, JOB_SLA_MISSED, job, () -> wording.overlong(longest, rule));
            }
        }
    }

    private void owe(Subject job, @Nullable Instant planned) {
        if (planned != null
                && troubles.of(job).owedSince == null
                && troubles.rules(JOB_MISSED_FIRE, job).stream().anyMatch(AlertRule::hasOwnTime)) {
            troubles.edit(job).owedSince = planned;
        }
    }

    boolean isOver(Instant since, AlertRule rule) {
        return !turn.now().isBefore(since.plus(rule.expectedWithin()));
    }

    /** A step of a chain carries the planned time of the run before it, so its own is the time of its fire. */
    private static @Nullable Instant plannedTime(RunView run) {
        Execution execution = run.execution();
        return execution.scheduleId() == null || run.isBackfill() || run.isExternal()
                ? null
                : sinceReturn(run, execution.fireAt());
    }

    private static Instant dueSince(RunView run) {
        return sinceReturn(run, Instant.ofEpochMilli(run.dueSinceMillis()));
    }

    /** The time for which a job was retired is no delay. */
    private static Instant sinceReturn(RunView run, Instant time) {
        return time.isBefore(run.job().returnedAt()) ? run.job().returnedAt() : time;
    }

    private static @Nullable Instant earliest(@Nullable Instant a, @Nullable Instant b) {
        return a == null || (b != null && b.isBefore(a)) ? b : a;
    }
}
