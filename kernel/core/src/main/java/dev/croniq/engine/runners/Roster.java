package dev.croniq.engine.runners;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.engine.queue.Attempts;
import dev.croniq.engine.state.EngineSettings;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.engine.state.JobPart;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.Memory;
import dev.croniq.engine.state.PollRequest;
import dev.croniq.engine.state.Run;
import dev.croniq.engine.state.Runner;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.reports.RunnerProfile;
import dev.croniq.feature.reports.RunnerProfileBuilder;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.feature.reports.Title;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The known runners: who owns each id, which process speaks for it, and when it was last heard. */
public final class Roster {
    /** Signs of life are worth one commit for all runners now and then, not one for each poll. */
    private static final long SAVE_EVERY_MILLIS = Duration.ofMinutes(1).toMillis();

    private static final long FLAPPING_WINDOW_MILLIS = Duration.ofMinutes(10).toMillis();
    private static final int FLAPPING_TAKEOVERS = 3;
    private static final long FORGET_AFTER_MILLIS = Duration.ofDays(30).toMillis();
    private static final long FORGET_EVERY_MILLIS = Duration.ofHours(1).toMillis();

    private final Time time;
    private final Journal journal;
    private final EngineSettings settings;
    private final Attempts executions;
    private final Memory memory;
    private final Consumer<Runner> waker;
    private final Map<String, Runner> runners = new TreeMap<>();

    /** Whether a job is pinned to a runner id. */
    public Predicate<String> hasPinnedJob = id -> false;

    private long savedAllAt;
    private long forgotAt;

    public Roster(
            Time time,
            Journal journal,
            EngineSettings settings,
            Attempts executions,
            Memory memory,
            Consumer<Runner> waker) {
        this.memory = memory;
        this.time = time;
        this.journal = journal;
        this.settings = settings;
        this.executions = executions;
        this.waker = waker;
        forgotAt = time.monotonic();
        savedAllAt = time.monotonic();
    }

    public void restore(RunnerProfile profile) {
        long silence =
                Math.max(0, Duration.between(profile.lastSeenAt(), time.wall()).toMillis());
        Runner runner = new Runner(profile, time.monotonic() - silence, waker);
        // It could not have reached us meanwhile, so its silence is no news.
        runner.lost = true;
        runners.put(profile.id(), runner);
    }

    public Collection<Runner> all() {
        return runners.values();
    }

    @Nullable
    public Runner find(String id) {
        return runners.get(id);
    }

    public Runner findOrAdd(String id) {
        return runners.computeIfAbsent(
                id,
                absent -> new Runner(
                        new RunnerProfile(
                                id,
                                null,
                                Title.FIRST_COME,
                                null,
                                null,
                                List.of(),
                                List.of(),
                                0,
                                null,
                                List.of(),
                                null,
                                time.wall(),
                                false,
                                false),
                        time.monotonic(),
                        waker));
    }

    /** The runner with this id, if there is one, provided that the client may speak for it. */
    @Nullable
    public Runner owned(String id, String clientId) {
        Runner runner = runners.get(id);
        if (runner != null && !isOwner(runner, clientId)) {
            throw taken(id);
        }
        return runner;
    }

    public boolean isOwner(Runner runner, String clientId) {
        String owner = runner.profile.clientId();
        return !settings.bindRunners() || owner == null || owner.equals(clientId);
    }

    /** Registers the sender of a poll. A new process takes over its id, and the attempts that it lists. */
    public Runner checkIn(PollRequest request) {
        if (bringsNews(request)) {
            memory.requireRoomForRunner();
        }
        Runner runner = findOrAdd(request.runnerId());
        if (!isOwner(runner, request.clientId())) {
            reassign(runner, request);
        }
        RunnerProfile old = runner.profile;
        String instance = request.instanceId();
        if (instance != null && instance.equals(old.deposedInstanceId())) {
            throw deposed(runner);
        }
        RunnerProfileBuilder profile =
                old.with().clientId(request.clientId()).title(old.titleAfter(request.clientId(), request.title()));
        if (request.maxInflight() > 0) {
            profile.capabilities(request.capabilities())
                    .tags(request.tags())
                    .jobKeys(request.jobKeys())
                    .allowedJobKeys(request.allowedJobKeys())
                    .stopped(false)
                    .maxInflight(Math.max(request.capacity(), request.maxInflight()));
        }
        if (instance != null && !instance.equals(old.instanceId())) {
            profile.instanceId(instance);
            if (old.instanceId() != null) {
                profile.deposedInstanceId(old.instanceId());
                takeOver(runner, Set.copyOf(requireNonNullElse(request.inflight(), List.of())));
            }
        }
        runner.profile = profile.build();
        heard(runner, !runner.profile.equals(old));
        return runner;
    }

    /** False if that is known, or another process has the id by now. A poll of this one that comes late is refused. */
    public boolean noteLeaving(Runner runner, @Nullable String instance) {
        boolean news = !runner.profile.stopped() && Objects.equals(instance, runner.profile.instanceId());
        if (news) {
            runner.profile = runner.profile.withStopped(true).withDeposedInstanceId(instance);
            heard(runner, true);
        }
        return news;
    }

    /** Gives the id to a client with a better title, so that whoever asked first cannot lock the real runner out. */
    private void reassign(Runner runner, PollRequest request) {
        if (!request.title().beats(runner.profile.heldBy(), hasPinnedJob.test(runner.id()))) {
            throw taken(runner.id());
        }
        dismiss(runner, Set.of(), "was taken over by another client", taken(runner.id()));
        runner.filter = null;
        runner.profile = runner.profile
                .with()
                .instanceId(null)
                .deposedInstanceId(null)
                .maxInflight(0)
                .build();
    }

    private static OperationException taken(String id) {
        return OperationException.forbidden(
                "the runner id '%s' belongs to another client; choose another, or delete that runner".formatted(id));
    }

    private boolean bringsNews(PollRequest request) {
        Runner known = runners.get(request.runnerId());
        return known == null
                || (request.maxInflight() > 0
                        && !(request.capabilities().equals(known.profile.capabilities())
                                && request.tags().equals(known.profile.tags())
                                && Objects.equals(request.jobKeys(), known.profile.jobKeys())));
    }

    public void heard(Runner runner, boolean changed) {
        // One that only sees its commands out takes no work, so its silence counts from its stop.
        if (runner.profile.stopped() && !changed) {
            return;
        }
        runner.seenAt = time.monotonic();
        runner.lost = false;
        if (changed) {
            save(runner);
        }
    }

    public void save(Runner runner) {
        runner.savedAt = runner.seenAt;
        journal.save(Kind.RUNNER, runner.id(), report(runner).profile());
    }

    public void remove(Runner runner) {
        dismiss(
                runner,
                Set.of(),
                "was deleted",
                OperationException.unavailable("this runner was deleted; poll again to register"));
        runners.remove(runner.id());
        executions.cancelPinnedTo(Set.of(runner.id()), "was deleted");
        journal.remove(Kind.RUNNER, runner.id());
    }

    /** Stores who has been heard lately, and tells of those who have fallen silent. */
    public void sweep() {
        if (time.monotonic() - savedAllAt >= SAVE_EVERY_MILLIS) {
            savedAllAt = time.monotonic();
            runners.values().stream()
                    .filter(runner -> runner.seenAt > runner.savedAt)
                    .forEach(this::save);
        }
        for (Runner runner : runners.values()) {
            if (!runner.lost && isSilent(runner)) {
                runner.lost = true;
                save(runner);
                if (!runner.profile.stopped()) {
                    journal.tell(new Event.RunnerLost(runner.id()));
                }
            }
        }
    }

    /** What one fire or trigger of the job comes to: a single execution, or one for each runner, the liveliest first. */
    public List<JobPart> partsOf(JobEntry job, List<String> alsoRequire) {
        if (!job.job().routing().each()) {
            return List.of(job.whole);
        }
        List<JobPart> parts = runners.values().stream()
                .filter(runner ->
                        runner.suits(job.job()) && runner.profile.capabilities().containsAll(alsoRequire))
                .sorted(Comparator.comparing(this::status))
                .map(runner -> new JobPart(job, runner.id()))
                .toList();
        // With no runner known, it waits for the first that comes, as any job would.
        return parts.isEmpty() ? List.of(job.whole) : parts;
    }

    public void reportIfAway(JobPart part) {
        Runner runner = part.runnerId() == null ? null : runners.get(part.runnerId());
        if (runner != null && isSilent(runner)) {
            journal.tell(new Event.RunnerAway(runner.id(), part.job().key()));
        }
    }

    /** Containers come back under new ids, so the roster would only grow. */
    public void forgetLongGone(Collection<JobEntry> jobs) {
        if (time.monotonic() - forgotAt < FORGET_EVERY_MILLIS) {
            return;
        }
        forgotAt = time.monotonic();
        Set<String> gone = runners.values().stream()
                .filter(runner -> time.monotonic() - runner.seenAt >= FORGET_AFTER_MILLIS)
                .map(Runner::id)
                .collect(Collectors.toCollection(TreeSet::new));
        // The id that a job names must stay with its owner.
        jobs.stream()
                .map(job -> job.job().routing().runnerId())
                .filter(Objects::nonNull)
                .forEach(gone::remove);
        if (!gone.isEmpty()) {
            runners.keySet().removeAll(gone);
            gone.forEach(id -> journal.remove(Kind.RUNNER, id));
            executions.cancelPinnedTo(gone, "has been silent for 30 days");
        }
        jobs.forEach(job -> job.schedules.forEach(active -> active.openSkips
                .keySet()
                .removeIf(part -> part.runnerId() != null && !runners.containsKey(part.runnerId()))));
    }

    public RunnerReport report(Runner runner) {
        Instant lastSeen = time.wall().minusMillis(time.monotonic() - runner.seenAt);
        return new RunnerReport(
                runner.profile.withLastSeenAt(lastSeen), status(runner), isSilent(runner), runner.held.size());
    }

    public RunnerReport.Status status(Runner runner) {
        if (runner.profile.stopped()) {
            return RunnerReport.Status.STOPPED;
        }
        if (isSilent(runner)) {
            return RunnerReport.Status.DEAD;
        }
        boolean stale = time.monotonic() - runner.seenAt >= settings.leaseTtl().toMillis() / 2;
        return stale ? RunnerReport.Status.STALE : RunnerReport.Status.ONLINE;
    }

    private boolean isSilent(Runner runner) {
        return time.monotonic() - runner.seenAt >= settings.leaseTtl().toMillis();
    }

    private void takeOver(Runner runner, Set<UUID> adopted) {
        dismiss(runner, adopted, "was restarted", deposed(runner));
        if (runner.profile.stopped()) {
            return;
        }
        long now = time.monotonic();
        runner.takeovers.removeIf(at -> now - at > FLAPPING_WINDOW_MILLIS);
        runner.takeovers.add(now);
        if (runner.takeovers.size() >= FLAPPING_TAKEOVERS) {
            runner.takeovers.clear();
            journal.tell(new Event.RunnerFlapping(runner.id()));
        }
    }

    /** Ends all that the process behind a runner id holds and waits for. */
    private void dismiss(Runner runner, Set<UUID> spared, String what, OperationException refusal) {
        for (Run run : List.copyOf(runner.held)) {
            if (!spared.contains(run.id())) {
                executions.giveUp(run, Event.Cause.LOST, "lost: runner '%s' %s".formatted(runner.id(), what));
            }
        }
        runner.toStop.clear();
        runner.polls.forEach(poll -> poll.refusal = refusal);
        waker.accept(runner);
    }

    private static OperationException deposed(Runner runner) {
        return OperationException.conflict(
                "instance_deposed",
                "a newer process has taken the runner id '%s'; give each runner its own id".formatted(runner.id()));
    }
}
