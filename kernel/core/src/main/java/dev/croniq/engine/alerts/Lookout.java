package dev.croniq.engine.alerts;

import static dev.croniq.plugin.alert.Alert.Kind.MAINTENANCE_ACTIVE;
import static dev.croniq.plugin.alert.Alert.Kind.RUNNER_LOST;

import dev.croniq.engine.catalog.LiveJobs;
import dev.croniq.engine.firing.Obstacles;
import dev.croniq.engine.runners.Roster;
import dev.croniq.engine.state.ActiveSchedule;
import dev.croniq.engine.state.EngineSettings;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Run;
import dev.croniq.engine.state.Runner;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.reports.Maintenance;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * Looks for what is worth an alert: in the journal just before it is cut, so that an alert shares a commit with its
 * cause, and once a second among the things that last. With no rule it looks at nothing.
 */
public final class Lookout {
    private static final long PRUNE_EVERY_MILLIS = Duration.ofMinutes(1).toMillis();

    /** A runner that went longer ago than this is no news to a rule that was just added. */
    private static final Duration RECENT_LOSS = Duration.ofHours(1);

    private final Time time;
    private final Alerts alerts;
    private final LiveJobs jobs;
    private final Roster roster;
    private final AlertWording wording;
    private final Outcomes outcomes;
    private final Delays delays;

    /** Runners get one lease to find a new term before anything is blamed on their absence. */
    private final long settledAt;

    private long nextPrune;

    public Lookout(
            Time time, EngineSettings settings, Alerts alerts, LiveJobs jobs, Roster roster, Obstacles obstacles) {
        this.time = time;
        this.alerts = alerts;
        this.jobs = jobs;
        this.roster = roster;
        this.wording = new AlertWording(time);
        this.outcomes = new Outcomes(time, alerts, wording);
        this.delays = new Delays(time, alerts, wording, obstacles);
        this.settledAt = time.monotonic() + settings.leaseTtl().toMillis();
        this.nextPrune = time.monotonic() + PRUNE_EVERY_MILLIS;
    }

    public void review(Journal journal) {
        if (alerts.rules().isEmpty()) {
            return;
        }
        Set<UUID> expired = new HashSet<>();
        for (Event event : journal.events()) {
            if (event instanceof Event.FiresSkipped skipped) {
                ActiveSchedule alarm = jobs.alarm(skipped.skip().scheduleId());
                delays.skipped(skipped.skip(), alarm == null ? null : alarm.fault);
            } else if (event instanceof Event.Intervened intervened && intervened.cause() == Event.Cause.EXPIRED) {
                expired.add(intervened.executionId());
            }
        }
        for (Run run : journal.runs()) {
            Execution.State state = run.execution.state();
            if (state == Execution.State.CLAIMED) {
                delays.started(run);
            } else if (state == Execution.State.CANCELLED && run.execution.claim() == null) {
                delays.cancelledWaiting(run, expired.contains(run.id()));
            } else if (state.finished()) {
                outcomes.ended(run);
            }
        }
    }

    public void sweep(Maintenance maintenance) {
        if (time.monotonic() >= nextPrune) {
            nextPrune = time.monotonic() + PRUNE_EVERY_MILLIS;
            alerts.prune(this::liveSubjects);
        }
        if (alerts.rules().isEmpty()) {
            return;
        }
        checkMaintenance(maintenance);
        if (maintenance.held()) {
            return;
        }
        boolean settled = time.monotonic() >= settledAt;
        if (alerts.rules().stream().anyMatch(rule -> !rule.expectedWithin().isZero())) {
            jobs.all().forEach(job -> delays.check(job, settled));
        }
        if (settled) {
            checkRunners();
        }
    }

    private void checkMaintenance(Maintenance maintenance) {
        Subject subject = Subject.MAINTENANCE;
        List<AlertRule> rules = alerts.rules(MAINTENANCE_ACTIVE, subject);
        Instant since = maintenance.activeSince(time.wall());
        if (since == null) {
            alerts.clear(MAINTENANCE_ACTIVE, subject);
            alerts.end(rules, subject, wording::maintenanceOff);
            return;
        }
        delays.noteMaintenance();
        for (AlertRule rule : rules) {
            if (!time.wall().isBefore(since.plus(rule.expectedWithin()))) {
                alerts.raiseOnce(
                        rule, MAINTENANCE_ACTIVE, subject, () -> wording.maintenanceOn(since, maintenance.note()));
            }
        }
    }

    private void checkRunners() {
        List<AlertRule> rules = alerts.rules(RUNNER_LOST, Subject.runner(""));
        for (Runner runner : rules.isEmpty() ? List.<Runner>of() : roster.all()) {
            Subject subject = Subject.runner(runner.id());
            if (roster.status(runner) != RunnerReport.Status.DEAD) {
                alerts.clear(RUNNER_LOST, subject);
                alerts.end(rules, subject, () -> wording.runnerBack(runner.id()));
                continue;
            }
            Duration silence = Duration.ofMillis(time.monotonic() - runner.seenAt);
            Trouble trouble = alerts.find(subject);
            for (AlertRule rule : rules) {
                Duration over = silence.minus(rule.expectedWithin());
                boolean news = over.compareTo(RECENT_LOSS) < 0 || (trouble != null && trouble.lasts(RUNNER_LOST));
                if (!over.isNegative() && news) {
                    alerts.raiseOnce(
                            rule,
                            RUNNER_LOST,
                            subject,
                            () -> wording.runnerLost(roster.report(runner).profile()));
                }
            }
        }
    }

    private Set<String> liveSubjects() {
        Set<String> live = new HashSet<>(Set.of(Subject.MAINTENANCE.id()));
        jobs.all().forEach(job -> live.add(Subject.job(job.key()).id()));
        roster.all().forEach(runner -> live.add(Subject.runner(runner.id()).id()));
        jobs.all().stream()
                .filter(job -> job.job().routing().each())
                .forEach(job -> roster.all()
                        .forEach(runner ->
                                live.add(Subject.job(job.key(), runner.id()).id())));
        return live;
    }
}
