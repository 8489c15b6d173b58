package dev.croniq.engine;

import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Hold;
import dev.croniq.plugin.store.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/**
 * The scheduler as a state machine, for one thread and one term. It does no I/O and reads no clock: tell it the time with
 * {@link #advance}, give it commands, then {@link #flush} it and store what comes out.
 *
 * <p>A command that throws an {@code OperationException} has changed nothing. After any other exception, or a failed
 * commit, the engine must be dropped and built anew from the store.
 */
public final class Engine {
    /** The kinds of document that the snapshot must hold. */
    public static final Set<String> DOCUMENT_KINDS =
            Arrays.stream(Kind.values()).map(kind -> kind.stored).collect(Collectors.toUnmodifiableSet());

    /** Leases and queues are looked over this often. It is also the longest sleep, so that a clock step is noticed. */
    private static final long SWEEP_MILLIS = 1000;

    private static final Duration NOTABLE_STEP = Duration.ofSeconds(5);

    /** @param running attempts that runners hold */
    public record Load(int queued, int running) {}

    private final Time time;
    private final Journal journal = new Journal();
    private final Backlog backlog;
    private final Executions executions;
    private final GivenSecrets givenSecrets;
    private final Dispatcher dispatcher;
    private final Roster roster;
    private final Firing firing;
    private final Jobs jobs;
    private final Catalog catalog;
    private final Triggers triggers;
    private final Work work;
    private final Chains chains;
    private final Obstacles obstacles;
    private final Alerts alerts;
    private final Lookout lookout;
    private final Backfills backfills;
    private final Heartbeats heartbeats;
    private final HeldWork heldWork;
    private long nextSweep;

    /** What an engine starts from, besides the store. */
    public record Setup(EngineSettings settings, Definitions file, Secrets secrets, CustomSchedules customSchedules) {}

    public Engine(Setup setup, Snapshot snapshot, Moment now, RandomGenerator random) {
        EngineSettings settings = setup.settings();
        time = new Time(now, random);
        backlog = new Backlog(time);
        executions = new Executions(time, journal, backlog);
        givenSecrets = new GivenSecrets(journal, executions);
        dispatcher = new Dispatcher(time, journal, backlog, executions, givenSecrets);
        roster = new Roster(time, journal, settings, executions, dispatcher::wake);
        Admission admission = new Admission(time, journal, executions, roster);
        firing = new Firing(time, journal, admission);
        obstacles = new Obstacles(time, firing, backlog, roster);
        Calendars calendars = new Calendars(time, journal, setup.customSchedules(), snapshot);
        Cues cues = new Cues(time, journal, calendars, admission);
        work = new Work(
                time,
                settings,
                backlog,
                executions,
                roster,
                dispatcher,
                new Boots(time, journal, roster, cues, snapshot),
                givenSecrets);
        jobs = new Jobs(time, journal, calendars, backlog, executions, firing, cues);
        roster.hasPinnedJob = id -> jobs.all().stream()
                .anyMatch(entry -> id.equals(entry.job().routing().runnerId()));
        chains = new Chains(time, journal, cues, snapshot);

        catalog = new Catalog(time, journal, calendars, jobs, admission, cues, snapshot);
        triggers = new Triggers(time, journal, settings, catalog, backlog, executions, roster);
        backfills = new Backfills(time, journal, jobs, executions, admission, chains, snapshot);
        heartbeats = new Heartbeats(time, jobs, executions, firing);
        executions.onConcluded = run -> {
            chains.follow(run);
            backfills.note(run);
        };

        alerts = new Alerts(time, journal, snapshot);
        lookout = new Lookout(time, settings, alerts, jobs, roster, obstacles);

        heldWork = new HeldWork(time, jobs, executions, firing, backfills, alerts.outbox());

        Kind.MAINTENANCE.in(snapshot).forEach(document -> restore(document.as(Maintenance.class)));
        Kind.RUNNER.in(snapshot).forEach(document -> roster.restore(document.as(RunnerProfile.class)));
        for (Document document : Kind.JOB_STATUS.in(snapshot).toList()) {
            JobStatus status = document.as(JobStatus.class);
            jobs.restore(document.key().id(), status);
            heartbeats.restore(document.key().id(), status);
        }
        snapshot.cursors().forEach(jobs::restore);
        applyFile(setup.file(), setup.secrets());
        restoreExecutions(snapshot);
        givenSecrets.restore(snapshot);
        jobs.dropLeftovers();
        nextSweep = now.monotonicMillis();
    }

    /** Does all that has come due. Call it before each command, so that none acts on a state that is out of date. */
    public void advance(Moment now) {
        Instant before = time.wall();
        Duration step = time.moveTo(now);
        if (step.abs().compareTo(NOTABLE_STEP) >= 0) {
            journal.tell(new Event.ClockStepped(step));
        }
        if (now.wall().isBefore(before)) {
            jobs.alarms().forEach(firing::rewind);
        }
        backlog.releaseDelayed();
        if (now.monotonicMillis() >= nextSweep) {
            nextSweep = now.monotonicMillis() + SWEEP_MILLIS;
            work.sweep();
            roster.forgetLongGone(jobs.all());
            if (!firing.maintenance.held()) {
                executions.expireWaiting();
                heartbeats.sweep();
            }
            triggers.sweep();
            lookout.sweep(firing.maintenance);
            chains.sweep();
        }
        firing.ringDue();
    }

    /** Hands out what work it can, and gives all that happened since the last flush. */
    public Output flush() {
        if (firing.maintenance.activeSince(time.wall()) == null) {
            dispatcher.match();
        }
        dispatcher.answer();
        lookout.review(journal);
        return journal.cut();
    }

    /** The monotonic time at which there is something to do, even if no command comes. */
    public long nextWake() {
        long wake = Math.min(nextSweep, dispatcher.nextDeadline());
        for (Optional<Instant> due : List.of(firing.nextRing(), backlog.nextRelease())) {
            if (due.isPresent()) {
                wake = Math.min(
                        wake,
                        time.monotonic()
                                + Duration.between(time.wall(), due.get()).toMillis());
            }
        }
        return wake;
    }

    /** Replaces all that the Croniqfile defines. */
    public void applyFile(Definitions file, Secrets secrets) {
        backlog.limitGroups(file.groups());
        alerts.setRules(file.alertRules());
        givenSecrets.use(secrets);
        catalog.applyFile(file, secrets);
    }

    public Catalog catalog() {
        return catalog;
    }

    public Triggers triggers() {
        return triggers;
    }

    public Alerts alerts() {
        return alerts;
    }

    public Work work() {
        return work;
    }

    /** Why the job's longest-waiting execution has not started; if none waits, what would hold one up. */
    public Optional<Obstacle> obstacle(String jobKey) {
        return obstacles.of(catalog.entry(jobKey));
    }

    /** Why this execution has not started, if it waits for a runner. */
    public Optional<Obstacle> obstacle(UUID executionId) {
        return Optional.ofNullable(executions.find(executionId))
                .filter(run -> run.lane != null)
                .flatMap(run -> obstacles.of(run.job, run.execution));
    }

    public Chains chains() {
        return chains;
    }

    public Backfills backfills() {
        return backfills;
    }

    public Heartbeats heartbeats() {
        return heartbeats;
    }

    public Maintenance maintenance() {
        return firing.maintenance;
    }

    public void setMaintenance(Maintenance maintenance) {
        if (firing.maintenance.held() && !maintenance.held()) {
            heldWork.end();
        }
        adopt(maintenance);
        journal.save(Kind.MAINTENANCE, Hold.KEY.id(), maintenance);
    }

    public HeldWork heldWork() {
        return heldWork;
    }

    public Load load() {
        return new Load(backlog.size(), executions.leased().size());
    }

    public Instant now() {
        return time.wall();
    }

    /** An id for a new schedule or calendar. */
    public UUID newId() {
        return time.nextId();
    }

    /** Stores the event in the same commit as the change that it tells of. */
    public void audit(AuditEvent event) {
        journal.save(event);
    }

    /** Runs this once everything done so far is on disk. */
    public void afterCommit(Runnable answer) {
        journal.afterCommit(answer);
    }

    private void restore(Maintenance stored) {
        Maintenance found = stored.foundAt(time.wall());
        adopt(found);
        if (!found.equals(stored)) {
            setMaintenance(found);
        }
    }

    private void adopt(Maintenance maintenance) {
        firing.maintenance = maintenance;
        executions.held = maintenance.held();
        alerts.outbox().heldSince = maintenance.heldSince();
    }

    private void restoreExecutions(Snapshot snapshot) {
        triggers.keys().restore(snapshot);
        for (Execution execution : snapshot.unfinished()) {
            JobEntry job = jobs.ownerOf(execution);
            Execution.Claim claim = execution.claim();
            if (claim == null || execution.origin() == Execution.Origin.EXTERNAL) {
                executions.restoreQueued(job, execution);
            } else {
                executions.restoreClaimed(job, execution, roster.findOrAdd(claim.runnerId()));
            }
        }
    }
}
