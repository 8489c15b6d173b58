package dev.croniq.runner;

import dev.croniq.runner.common.Text;
import dev.croniq.runner.transport.Ack;
import dev.croniq.runner.transport.Poll;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a runner holds and which polls it has open, and from those, the poll to send next. Not thread-safe.
 *
 * <p>An idle runner parks one poll with all its room; results that finish meanwhile go in polls that take no work.
 * Under a backlog it keeps two polls in flight that do not park, each with half the room, so that it runs one's work
 * while the server commits the other's. With no room, it parks a poll that only renews leases and hears of cancels.
 *
 * <p>The attempts that earlier processes see out are listed as its own, and take up its room.
 */
final class Ledger {
    private static final int MAX_BATCH = 1_000;
    private static final int PIPELINE = 2;
    private static final long IDLE_WAIT_MS = 30_000;
    private static final long BUSY_WAIT_MS = 10_000;

    /** A poll that has not been answered. */
    static final class Open {
        final Poll poll;
        final int room;
        final Handlers.Table handlers;
        final long sentNanos = System.nanoTime();
        volatile @Nullable CompletableFuture<?> reply;
        private int recalls;

        private Open(Poll poll, int room, Handlers.Table handlers) {
            this.poll = poll;
            this.room = room;
            this.handlers = handlers;
        }

        boolean parks() {
            return poll.waitMs() > 0;
        }
    }

    private final Poll.Identity identity;
    private final int maxInflight;

    /** Every attempt from its arrival until the server has its result. */
    private final Map<String, Attempt> held = new HashMap<>();

    private final Deque<Ack> unsent = new ArrayDeque<>();
    private final List<Open> open = new ArrayList<>();
    private final Set<String> refusedOnce = new HashSet<>();

    /** How many of the first unsent acks go one at a time, to find the one that the server refuses. */
    private int suspects;

    /** Starts true, so that the first poll is answered at once and a wrong address or key shows. */
    private boolean backlog = true;

    /** The number of the latest poll that had a list. */
    private long polls;

    private boolean recalling;
    private boolean draining;
    private boolean leaving;
    private Set<String> elsewhere = Set.of();

    /** The first poll that the server hears takes over the runner id, and loses whatever it does not list. */
    private boolean mustIntroduce;

    private final Consumer<String> released;

    Ledger(Poll.Identity identity, Consumer<String> released) {
        this.released = released;
        this.identity = identity;
        this.maxInflight = identity.capacity();
    }

    /** False if the attempt is already held. */
    boolean hold(Attempt attempt) {
        return held.putIfAbsent(attempt.executionId(), attempt) == null;
    }

    Collection<Attempt> held() {
        return held.values();
    }

    /** Call it before the first poll, and after the inherited results are held. */
    void introduce() {
        mustIntroduce = !held.isEmpty() || !elsewhere.isEmpty();
    }

    void heldElsewhere(Set<String> executionIds) {
        elsewhere = executionIds;
    }

    void finished(Ack ack) {
        unsent.add(ack);
    }

    /** The attempt stays listed until it has ended, so that the server starts nothing beside it. */
    void revoke(String executionId) {
        Attempt attempt = held.get(executionId);
        if (attempt != null) {
            attempt.stop(Ack.Status.CANCELLED, "cancelled by the server");
        }
    }

    void drain() {
        draining = true;
    }

    /** From now on, polls speak only for this process. */
    void leave() {
        leaving = true;
        mustIntroduce = false;
    }

    /** Whether no more work can arrive. */
    boolean closed() {
        return draining && open.stream().allMatch(poll -> poll.room == 0);
    }

    boolean drained() {
        return held.isEmpty() && closed();
    }

    List<Attempt> running() {
        return held.values().stream().filter(Attempt::isRunning).toList();
    }

    List<Open> open() {
        return List.copyOf(open);
    }

    /** The poll to send now, if any, which then counts as open. */
    @Nullable
    Open next(Handlers.Table handlers, boolean mayPark) {
        if (mustIntroduce) {
            return open.isEmpty() ? listing(List.of(), 0, false, handlers) : null;
        }
        int quick = 0;
        int reserved = 0;
        boolean parkedForWork = false;
        boolean renewing = false;
        boolean stale = false;
        for (Open other : open) {
            quick += other.parks() ? 0 : 1;
            // The server applies a poll's acks before it hands out work, so the two share their slots.
            reserved += Math.max(0, other.room - other.poll.acks().size());
            parkedForWork |= other.parks() && other.room > 0;
            renewing |= other.poll.inflight() != null;
            stale |= isStale(other, handlers);
        }
        if (stale && !recalling) {
            recalling = true;
            return opened(new Poll(identity, 0, null, List.of(), null, 0, true, leaving, Poll.Turn.NONE), 0, handlers);
        }
        boolean mayAck = !unsent.isEmpty() && quick < PIPELINE;
        boolean mayTake = !draining
                && !handlers.isEmpty()
                && suspects == 0
                && (backlog ? quick < PIPELINE : mayPark && !parkedForWork);
        int share = Math.min(MAX_BATCH, backlog ? (maxInflight + 1) / PIPELINE : maxInflight);
        int free = maxInflight - held.size() - elsewhere.size() - reserved;
        if (mayTake && free + Math.min(share, unsent.size()) > 0) {
            List<Ack> acks = takeAcks(share);
            return listing(acks, Math.max(0, Math.min(share, free + acks.size())), !backlog, handlers);
        }
        if (mayAck) {
            List<Ack> acks = takeAcks(suspects > 0 ? 1 : MAX_BATCH);
            return opened(new Poll(identity, 0, null, acks, null, 0, false, leaving, Poll.Turn.NONE), 0, handlers);
        }
        if (mayPark && !renewing && !(held.isEmpty() && (draining || elsewhere.isEmpty()))) {
            return listing(List.of(), 0, true, handlers);
        }
        return null;
    }

    /** Whether a parked poll asks for the wrong jobs, or holds up a drain. */
    private boolean isStale(Open poll, Handlers.Table handlers) {
        return poll.parks() && poll.room > 0 && (draining || poll.handlers != handlers);
    }

    private Open listing(List<Ack> acks, int room, boolean park, Handlers.Table handlers) {
        Set<String> ids = new HashSet<>(held.keySet());
        if (!leaving) {
            ids.addAll(elsewhere);
        }
        for (Ack ack : acks) {
            ids.remove(ack.executionId());
        }
        long waitMs = !park ? 0 : held.isEmpty() ? IDLE_WAIT_MS : BUSY_WAIT_MS;
        var poll = new Poll(
                identity,
                room + ids.size(),
                new ArrayList<>(ids),
                acks,
                handlers.keys(),
                waitMs,
                false,
                leaving,
                nextTurn());
        return opened(poll, room, handlers);
    }

    private Poll.Turn nextTurn() {
        long settled = polls++;
        for (Open other : open) {
            if (other.poll.inflight() != null) {
                settled = Math.min(settled, other.poll.turn().number() - 1);
            }
        }
        return new Poll.Turn(polls, settled);
    }

    /** The last poll, of a runner that drops all answers from now on. */
    Poll farewell() {
        var turn = new Poll.Turn(polls + 1, polls);
        return new Poll(identity, 0, List.copyOf(held.keySet()), List.of(), null, 0, false, true, turn);
    }

    private Open opened(Poll poll, int room, Handlers.Table handlers) {
        var opened = new Open(poll, room, handlers);
        open.add(opened);
        return opened;
    }

    private List<Ack> takeAcks(int limit) {
        List<Ack> acks = new ArrayList<>(Math.min(limit, unsent.size()));
        int chars = 0;
        while (acks.size() < limit && !unsent.isEmpty() && chars < Text.REQUEST_CHARS / 2) {
            Ack ack = unsent.remove();
            acks.add(ack);
            chars += (ack.error() == null ? 0 : ack.error().length()) + Text.length(ack.state());
        }
        suspects = Math.max(0, suspects - acks.size());
        return acks;
    }

    void answered(Open poll, int workCount) {
        mustIntroduce = false;
        open.remove(poll);
        for (Ack ack : poll.poll.acks()) {
            release(ack.executionId());
        }
        if (poll.room > 0) {
            backlog = workCount >= poll.room;
        }
    }

    private void release(String executionId) {
        held.remove(executionId);
        refusedOnce.remove(executionId);
        released.accept(executionId);
    }

    /** The poll's results may not have arrived, so they go again, in a poll that does not park. */
    void failed(Open poll) {
        open.remove(poll);
        List<Ack> acks = poll.poll.acks();
        for (int i = acks.size() - 1; i >= 0; i--) {
            unsent.addFirst(acks.get(i));
        }
        backlog = true;
    }

    /**
     * The server will never take this poll as it is. Its acks go again one by one; one that is refused alone becomes a
     * plain failure that says why, and is given up if even that is refused.
     */
    void refused(Open poll, String reason) {
        List<Ack> acks = poll.poll.acks();
        if (acks.size() > 1 || poll.poll.inflight() != null) {
            failed(poll);
            suspects += acks.size();
            return;
        }
        open.remove(poll);
        Ack ack = acks.get(0);
        if (refusedOnce.add(ack.executionId())) {
            String error = Text.clean(Text.shorten("the server refused the result: " + reason, 500));
            unsent.addFirst(
                    new Ack(ack.executionId(), Ack.Status.FAILURE, error, ack.durationMs(), ack.permanent(), null));
            suspects++;
        } else {
            release(ack.executionId());
        }
    }

    /**
     * Allows another recall, since one can overtake the poll that it is meant for. Gives the polls that have outlived
     * several, which the caller withdraws by force.
     */
    List<Open> recallEnded(Handlers.Table handlers) {
        recalling = false;
        List<Open> deaf = new ArrayList<>();
        for (Open poll : open) {
            if (isStale(poll, handlers) && ++poll.recalls >= 4) {
                deaf.add(poll);
            }
        }
        return deaf;
    }
}
