package dev.croniq.alerts;

import static dev.croniq.plugin.alert.Alert.Kind.JOB_BLOCKED;
import static dev.croniq.plugin.alert.Alert.Kind.JOB_MISSED_FIRE;
import static dev.croniq.plugin.alert.Alert.Kind.JOB_SLA_MISSED;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.reports.Obstacle;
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
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Raises the alerts about a job that is late: it waits too long, runs too long, or has missed a fire. */
final class DelayChecks {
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
        Subject job = Subject.job(run.job().key());
        starvedSince.remove(run.job().key());
        Trouble trouble = troubles.find(job);
        Instant owed = trouble == null ? null : trouble.owedSince;
        if (owed != null) {
            troubles.edit(job).owedSince = null;
        }
        Instant planned = earliest(owed, plannedTime(run));
        for (AlertRule rule : planned == null ? List.<AlertRule>of() : missedFireRules(job, true)) {
            if (isOver(requireNonNull(planned), rule)) {
                troubles.raiseOnce(
                        rule,
                        JOB_MISSED_FIRE,
                        job,
                        () -> wording.missed(run.job().key(), planned, "the job started only now"));
            }
            if (!run.isCatchUp()
                    && !isOver(
                            requireNonNullElse(plannedTime(run), run.execution().scheduledFor()), rule)) {
                troubles.clear(rule, JOB_MISSED_FIRE, job);
            }
        }
        if (trouble != null && trouble.droppedAt == null) {
            unblock(run, job);
        }
    }

    /** A stretch of dropped fires lasts until a run has got through with none dropped behind it. */
    void ended(RunView run) {
        Subject job = Subject.job(run.job().key());
        Trouble trouble = troubles.find(job);
        Instant dropped = trouble == null ? null : trouble.droppedAt;
        // A drop that lies ahead means that the clock has stepped back.
        if (dropped != null && (!run.execution().createdAt().isBefore(dropped) || dropped.isAfter(turn.now()))) {
            troubles.edit(job).droppedAt = null;
            missedFireRules(job, false).forEach(rule -> troubles.clear(rule, JOB_MISSED_FIRE, job));
            unblock(run, job);
        }
    }

    private void unblock(RunView run, Subject job) {
        RunView first = run.job().longestWaiting();
        for (AlertRule rule : troubles.rules(JOB_BLOCKED, job)) {
            if (first == null || (!isOver(dueSince(run), rule) && !isOver(dueSince(first), rule))) {
                troubles.clear(rule, JOB_BLOCKED, job);
            }
        }
    }

    void cancelledWaiting(RunView run, boolean expired) {
        Subject job = Subject.job(run.job().key());
        if (expired) {
            troubles.edit(job).droppedAt = turn.now();
            Supplier<Alert> alert = () -> wording.expired(run.execution(), why(run));
            troubles.rules(JOB_BLOCKED, job).forEach(rule -> troubles.raiseOnce(rule, JOB_BLOCKED, job, alert));
            for (AlertRule rule : missedFireRules(job, false)) {
                if (!rule.when().contains(JOB_BLOCKED) && rule.origin() != AlertRule.Origin.DEFAULT) {
                    troubles.raiseOnce(
                            rule,
                            JOB_MISSED_FIRE,
                            job,
                            () -> alert.get().withKind(JOB_MISSED_FIRE).withReason(JOB_MISSED_FIRE.toString()));
                }
            }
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
        boolean faulty = fault != null && skip.reason() == Skip.Reason.CLOSED;
        boolean dropped = isDropped(skip);
        if (faulty || dropped) {
            owe(job, skip.from());
        }
        for (AlertRule rule : dropped ? missedFireRules(job, false) : List.<AlertRule>of()) {
            // A full queue drops one fire after another, while each outage is news.
            if (skip.reason() != Skip.Reason.QUEUE_FULL && !turn.now().equals(troubles.edit(job).droppedAt)) {
                troubles.clear(rule, JOB_MISSED_FIRE, job);
            }
            troubles.raiseOnce(rule, JOB_MISSED_FIRE, job, () -> wording.dropped(skip));
        }
        if (dropped && !missedFireRules(job, false).isEmpty()) {
            troubles.edit(job).droppedAt = turn.now();
        }
        for (AlertRule rule : faulty ? troubles.rules(JOB_BLOCKED, job) : List.<AlertRule>of()) {
            troubles.raiseOnce(rule, JOB_BLOCKED, job, () -> wording.faulty(skip.jobKey(), requireNonNull(fault)));
        }
    }

    /** Whether nobody meant these fires to be left out. Maintenance is meant to, but only those that come again. */
    private boolean isDropped(Skip skip) {
        if (skip.reason() != Skip.Reason.MISSED && skip.reason() != Skip.Reason.MAINTENANCE) {
            return skip.reason() == Skip.Reason.QUEUE_FULL;
        }
        Instant since = turn.scheduler().maintenance().activeSince(skip.to());
        boolean meant = skip.reason() == Skip.Reason.MAINTENANCE || (since != null && !since.isAfter(skip.from()));
        // An external job runs whether or not the server is there to hear of it.
        return troubles.job(skip.jobKey()).stream()
                .filter(report -> report.job().external() == null)
                .flatMap(report -> report.schedules().stream())
                .map(schedule -> schedule.definition().value())
                .anyMatch(schedule -> schedule.id().equals(skip.scheduleId())
                        && (!meant || schedule.expression().strip().regionMatches(true, 0, "once", 0, 4)));
    }

    /** Those with a time wait for the job to start within it. The others hear of each stretch of dropped fires at once. */
    private List<AlertRule> missedFireRules(Subject job, boolean timed) {
        return troubles.rules(JOB_MISSED_FIRE, job).stream()
                .filter(rule -> rule.hasOwnTime() == timed)
                .toList();
    }

    /** @param runnersCouldCome whether they have had time to find this term */
    void check(JobView entry, boolean runnersCouldCome) {
        Subject job = Subject.job(entry.key());
        Trouble trouble = troubles.find(job);
        if (trouble == null && !entry.hasDue() && entry.longestRunning() == null && starvedSince.isEmpty()) {
            return;
        }
        if (runnersCouldCome) {
            RunView first = entry.longestWaiting();
            checkWaiting(entry, job, first, trouble != null && trouble.droppedAt != null);
            checkOwed(entry, job, first, trouble == null ? null : trouble.owedSince);
        }
        checkRunning(entry, job);
    }

    private void checkWaiting(JobView entry, Subject job, @Nullable RunView first, boolean dropping) {
        if (first == null) {
            starvedSince.remove(entry.key());
            if (!entry.hasFaultySchedule() && !dropping) {
                troubles.clear(JOB_BLOCKED, job);
            }
            return;
        }
        Instant since = requireNonNull(earliest(starvedSince.get(entry.key()), dueSince(first)));
        for (AlertRule rule : troubles.rules(JOB_BLOCKED, job)) {
            // Waiting during maintenance is what maintenance is for, unless a rule asks to hear of it.
            boolean excused = rule.origin() == AlertRule.Origin.DEFAULT && !isOver(lastMaintenance, rule);
            if (isOver(since, rule) && !excused) {
                troubles.raiseOnce(rule, JOB_BLOCKED, job, () -> wording.waiting(first.execution(), since, why(first)));
            }
        }
    }

    private void checkOwed(JobView entry, Subject job, @Nullable RunView first, @Nullable Instant owed) {
        Instant planned = earliest(owed, first == null ? null : plannedTime(first));
        if (planned == null) {
            return;
        }
        for (AlertRule rule : missedFireRules(job, true)) {
            if (isOver(planned, rule)) {
                troubles.raiseOnce(
                        rule,
                        JOB_MISSED_FIRE,
                        job,
                        () -> wording.missed(
                                entry.key(),
                                planned,
                                first == null ? "it was left out, and the job has not started since" : why(first)));
            }
        }
    }

    /** One alert for the attempt that has run longest, and another when a different one has taken its place. */
    private void checkRunning(JobView entry, Subject job) {
        RunView longest = entry.longestRunning();
        if (longest == null) {
            return;
        }
        Execution oldest = longest.execution();
        for (AlertRule rule : troubles.rules(JOB_SLA_MISSED, job)) {
            if (rule.hasOwnTime()
                    ? isOver(requireNonNull(oldest.claim()).at(), rule)
                    : longest.isOverlong(turn.now())) {
                Trouble trouble = troubles.find(job);
                if (trouble != null && !oldest.id().equals(trouble.mark(JOB_SLA_MISSED, rule.name()).executionId)) {
                    troubles.clear(rule, JOB_SLA_MISSED, job);
                }
                troubles.raiseOnce(rule, JOB_SLA_MISSED, job, () -> wording.overlong(longest, rule));
            }
        }
    }

    private void owe(Subject job, @Nullable Instant planned) {
        Trouble trouble = troubles.find(job);
        if (planned != null
                && (trouble == null || trouble.owedSince == null)
                && !missedFireRules(job, true).isEmpty()) {
            troubles.edit(job).owedSince = planned;
        }
    }

    private String why(RunView run) {
        return turn.obstacle(run)
                .map(Obstacle::sentence)
                .orElse("the runners that may take it are not asking for work");
    }

    private boolean isOver(Instant since, AlertRule rule) {
        return !turn.now().isBefore(since.plus(rule.expectedWithin()));
    }

    private static @Nullable Instant plannedTime(RunView run) {
        if (run.execution().scheduleId() == null || run.isBackfill() || run.isExternal()) {
            return null;
        }
        // A step of a chain carries the planned time of the run before it.
        return run.execution().fireAt();
    }

    private static Instant dueSince(RunView run) {
        return Instant.ofEpochMilli(run.dueSinceMillis());
    }

    private static @Nullable Instant earliest(@Nullable Instant a, @Nullable Instant b) {
        return a == null || (b != null && b.isBefore(a)) ? b : a;
    }
}
