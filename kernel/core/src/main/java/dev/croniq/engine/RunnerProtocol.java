package dev.croniq.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.engine.firing.HostBoots;
import dev.croniq.engine.queue.Attempts;
import dev.croniq.engine.queue.Backlog;
import dev.croniq.engine.runners.Dispatcher;
import dev.croniq.engine.runners.GivenSecrets;
import dev.croniq.engine.runners.Roster;
import dev.croniq.engine.state.Ack;
import dev.croniq.engine.state.EngineSettings;
import dev.croniq.engine.state.Lease;
import dev.croniq.engine.state.Poll;
import dev.croniq.engine.state.PollRequest;
import dev.croniq.engine.state.Run;
import dev.croniq.engine.state.Runner;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.reports.KeyFilter;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.runner.common.Durations;
import dev.croniq.runner.common.LogSize;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runner protocol: polls, acks and renewals, and what becomes of a lease that nobody renews. */
public final class RunnerProtocol {

    /** Of an error or a line of output. */
    public static final int LONGEST_TEXT = 16_384;

    private static final Duration LONGEST_POLL = Duration.ofSeconds(30);

    /** A runner gives a poll up after this long, so no answer can reach it later. */
    private static final long IN_TRANSIT_MILLIS = LONGEST_POLL.plusSeconds(15).toMillis();

    /** How a runner stands to an execution. */
    public enum Hold {
        HELD,
        /** It waits, or another runner has it. */
        NOT_HELD,
        /** It has finished, or never was. */
        UNKNOWN
    }

    private final Time time;
    private final Backlog backlog;
    private final Attempts executions;
    private final Roster roster;
    private final Dispatcher dispatcher;
    private final HostBoots boots;
    private final GivenSecrets secrets;
    private final long leaseMillis;

    public RunnerProtocol(
            Time time,
            EngineSettings settings,
            Backlog backlog,
            Attempts executions,
            Roster roster,
            Dispatcher dispatcher,
            HostBoots boots,
            GivenSecrets secrets) {
        this.time = time;
        this.backlog = backlog;
        this.executions = executions;
        this.roster = roster;
        this.dispatcher = dispatcher;
        this.boots = boots;
        this.secrets = secrets;
        this.leaseMillis = settings.leaseTtl().toMillis();
    }

    public Poll poll(PollRequest request, Poll.Reply reply) {
        Runner runner = roster.checkIn(request);
        boots.notice(runner, request);
        Set<UUID> acked = new HashSet<>();
        for (Ack ack : request.acks()) {
            apply(runner, ack);
            acked.add(ack.executionId());
            // A runner that names its capacity shares out its room itself.
            if (request.maxInflight() == 0 && request.capacity() == 0) {
                makeRoom(runner, ack);
            }
        }
        List<UUID> inflight = request.inflight();
        int room = request.maxInflight();
        if (inflight != null) {
            room -= (int) inflight.stream().filter(id -> !acked.contains(id)).count();
        }
        if (inflight != null || request.maxInflight() > 0) {
            reconcile(runner, inflight);
            takeBackMissing(runner, request);
        }
        // A poll that only brings results says nothing about which jobs the runner wants.
        if (request.maxInflight() > 0 || runner.filter == null) {
            runner.filter = backlog.filter(new KeyFilter.Source(request.jobKeys(), request.allowedJobKeys()));
        }
        dispatcher.recall(runner, held -> request.recall() || request.settles(held.recipient));
        Poll poll = new Poll(runner, request, runner.filter, reply);
        // An ack may overtake the poll that it was to release.
        boolean overtaken =
                room <= 0 && inflight != null && runner.ackedApart != null && inflight.contains(runner.ackedApart);
        dispatcher.open(poll, runner.profile.drained() ? 0 : room, overtaken ? 0 : waitMillis(request, room));
        return poll;
    }

    /** Only for a poll whose answer has not been sent and never will be. */
    public void withdraw(Poll poll) {
        dispatcher.withdraw(poll);
    }

    /** A late, repeated or unknown ack changes nothing. */
    public void ack(String clientId, String runnerId, Ack ack) {
        Runner runner = roster.owned(runnerId, clientId);
        if (runner != null) {
            roster.heard(runner, false);
            apply(runner, ack);
            makeRoom(runner, ack);
        }
    }

    /** A poll that is held for lack of room is answered, so that the runner can ask with the room that it has now. */
    private void makeRoom(Runner runner, Ack ack) {
        runner.ackedApart = ack.executionId();
        dispatcher.recall(runner, held -> held.room <= 0);
    }

    public Hold renew(String clientId, String runnerId, UUID executionId) {
        Runner runner = roster.owned(runnerId, clientId);
        Hold hold = confirm(executionId, holder -> holder == runner);
        // A runner that hears of no lease stops its handler, which is what a cancel wants.
        return hold == Hold.HELD && isCancelled(executionId) ? Hold.NOT_HELD : hold;
    }

    /** For a process that takes no more work, and speaks only for its own attempts. Gives those to stop. */
    public List<UUID> seeOut(PollRequest request) {
        request.acks().forEach(ack -> ack(request.clientId(), request.runnerId(), ack));
        List<UUID> toStop = requireNonNullElse(request.inflight(), List.<UUID>of()).stream()
                .filter(id -> renew(request.clientId(), request.runnerId(), id) != Hold.HELD)
                .toList();
        Runner runner = roster.owned(request.runnerId(), request.clientId());
        if (runner != null) {
            takeBackMissing(runner, request);
            if (roster.noteLeaving(runner, request.instanceId())) {
                dispatcher.recall(runner, held -> true);
            }
        }
        return toStop;
    }

    /**
     * Output is a sign of life too, and proves that the attempt was delivered.
     *
     * @param ended its handler has, and only the log is left to send, which no timeout covers
     */
    public Hold noteOutput(String clientId, UUID executionId, boolean ended) {
        Hold hold = confirm(executionId, holder -> roster.isOwner(holder, clientId));
        Run run = executions.find(executionId);
        if (run != null && hold == Hold.HELD) {
            run.wrote = true;
            if (ended) {
                requireNonNull(run.lease).startedAt = time.monotonic();
            }
        }
        return hold;
    }

    public boolean isOwner(String clientId, String runnerId) {
        Runner runner = roster.find(runnerId);
        return runner != null && roster.isOwner(runner, clientId);
    }

    public String maxLogSize(UUID executionId) {
        Run run = executions.find(executionId);
        return run == null ? LogSize.DEFAULT : run.job.job().maxLogSize();
    }

    /** Makes a text that the attempt reports fit to be stored. Any thread may apply it. */
    public UnaryOperator<String> censor(UUID executionId) {
        Run run = executions.find(executionId);
        UnaryOperator<String> mask = secrets.mask(run == null ? null : run.lease);
        // Masked before it is cut, or half a secret would be left.
        return text -> Texts.cut(mask.apply(text), LONGEST_TEXT);
    }

    /** By id. */
    /** As far as they are the caller's business. */
    public List<RunnerReport> runners(Caller caller) {
        return caller.jobKeys().isEmpty()
                ? runners()
                : roster.all().stream()
                        .filter(runner -> runner.profile.isShownTo(caller))
                        .map(runner -> roster.report(runner).withInflight((int) runner.held.stream()
                                .filter(run -> caller.mayUse(run.job.key()))
                                .count()))
                        .toList();
    }

    public List<RunnerReport> runners() {
        return roster.all().stream().map(roster::report).toList();
    }

    /** Frees the id. Attempts that the runner holds fail as lost. */
    public void removeRunner(String runnerId) {
        roster.remove(requireNonNull(roster.find(runnerId)));
    }

    /** A drained runner is given no work. What it holds goes on. */
    public RunnerReport drain(String runnerId, boolean drained) {
        Runner runner = requireNonNull(roster.find(runnerId));
        runner.profile = runner.profile.withDrained(drained);
        roster.save(runner);
        dispatcher.recall(runner, held -> true);
        return roster.report(runner);
    }

    void sweep() {
        for (Run run : List.copyOf(executions.leased())) {
            judge(run, requireNonNull(run.lease));
        }
        roster.sweep();
        secrets.sweep();
        Stream<KeyFilter> ofLiveRunners = roster.all().stream()
                .filter(runner -> !runner.lost && runner.filter != null)
                .map(runner -> runner.filter);
        backlog.keepFilters(
                Stream.concat(ofLiveRunners, dispatcher.filtersInUse()).collect(Collectors.toSet()));
    }

    private void judge(Run run, Lease lease) {
        long now = time.monotonic();
        Runner runner = lease.runner;
        if (now - lease.renewedAt >= leaseMillis) {
            String silence = Durations.format(Duration.ofMillis(leaseMillis));
            executions.giveUp(
                    run,
                    Event.Cause.LOST,
                    "lost: no word of it from runner '%s' for %s".formatted(runner.id(), silence));
        } else if (!lease.timeout.isZero() && now - lease.startedAt >= lease.timeout.toMillis() + leaseMillis) {
            runner.askToStop(run.id());
            executions.giveUp(
                    run,
                    Event.Cause.OVERDUE,
                    "overdue: runner '%s' did not end it at its timeout of %s"
                            .formatted(runner.id(), Durations.format(lease.timeout)));
        }
    }

    /**
     * Hands out again what was sent to this very process and is not on its list, once the answer that held it can no
     * longer arrive. That answer may be another leader's. Any other process may have run the attempt and forgotten it.
     */
    private void takeBackMissing(Runner runner, PollRequest request) {
        if (request.inflight() == null) {
            return;
        }
        long now = time.monotonic();
        Deque<Run> newestFirst = new ArrayDeque<>(0);
        for (Run run : runner.held) {
            Lease lease = requireNonNull(run.lease);
            Execution.Recipient sentTo = lease.confirmed ? null : run.execution.recipient();
            if (sentTo == null || !sentTo.instanceId().equals(request.instanceId())) {
                continue;
            }
            if (sentTo.poll() > 0 ? request.settles(sentTo) : now - lease.sentAt >= IN_TRANSIT_MILLIS) {
                newestFirst.addFirst(run);
            } else {
                // It may still be on its way, so it is neither lost nor overdue.
                lease.renewedAt = now;
                lease.startedAt = now;
            }
        }
        newestFirst.forEach(executions::unclaim);
    }

    private void apply(Runner runner, Ack ack) {
        Run run = executions.find(ack.executionId());
        if (run == null || run.lease == null || run.lease.runner != runner) {
            return;
        }
        runner.toStop.remove(run.id());
        runner.lettingGo.add(run.id());
        String error = ack.error() == null
                ? "the runner gave no reason"
                : censor(run.id()).apply(ack.error());
        switch (ack.result()) {
            case SUCCESS -> executions.succeed(run, ack.durationMs(), ack.state());
            case FAILURE -> executions.fail(run, ack.durationMs(), error, false);
            case PERMANENT_FAILURE -> executions.fail(run, ack.durationMs(), error, true);
            case CANCELLED -> executions.abort(run, ack.durationMs(), error);
            case SNOOZE ->
                executions.snooze(run, ack.durationMs(), ack.snooze(), ack.error() == null ? "" : ": " + error);
        }
    }

    /** Compares what the runner says that it holds with what it does hold. */
    private void reconcile(Runner runner, @Nullable List<UUID> inflight) {
        Set<UUID> stillLettingGo = new HashSet<>();
        for (UUID id : requireNonNullElse(inflight, List.<UUID>of())) {
            Run run = executions.find(id);
            Lease lease = run != null && run.lease != null && run.lease.runner == runner ? run.lease : null;
            if (lease != null) {
                lease.renew(time.monotonic());
            }
            if (runner.lettingGo.contains(id)) {
                stillLettingGo.add(id);
            } else if (lease == null && Ids.isStored(id)) {
                runner.toStop.add(id);
            }
        }
        List<Run> stopped = runner.held.stream()
                .filter(run -> run.execution.state().finished()
                        && runner.lettingGo.contains(run.id())
                        && !stillLettingGo.contains(run.id()))
                .toList();
        stopped.forEach(run -> executions.abort(run, null, "its runner has let go"));
        runner.lettingGo = stillLettingGo;
    }

    private Hold confirm(UUID executionId, Predicate<Runner> isHolder) {
        Run run = executions.find(executionId);
        if (run == null) {
            // An ephemeral run leaves no trace, so after a restart we can only take the runner's word for it.
            return Ids.isEphemeral(executionId) ? Hold.HELD : Hold.UNKNOWN;
        }
        Lease lease = run.lease;
        if (lease == null || !isHolder.test(lease.runner)) {
            return Hold.NOT_HELD;
        }
        lease.renew(time.monotonic());
        roster.heard(lease.runner, false);
        return Hold.HELD;
    }

    private boolean isCancelled(UUID executionId) {
        Run run = executions.find(executionId);
        return run != null && run.execution.state().finished();
    }

    /** A poll returns well within a lease, so that the next one renews what the runner holds. */
    private long waitMillis(PollRequest request, int room) {
        Duration byDefault = room > 0 ? LONGEST_POLL : Duration.ZERO;
        long asked = request.maxInflight() == 0
                ? 0
                : requireNonNullElse(request.maxWait(), byDefault).toMillis();
        return Math.min(asked, Math.min(LONGEST_POLL.toMillis(), leaseMillis / 3));
    }
}
