package dev.croniq.cluster;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** Holds the node's standing, for any thread to read or wait on. */
final class CurrentNodeState {
    private static final long LONGEST_WAIT_MILLIS = 1500;

    /** A dead leader's term must first be seen to be free, and the next one must load. */
    private static final long LONGEST_SUCCESSION_MILLIS = 4000;

    private final Vertx vertx;
    private final Set<Runnable> watchers = ConcurrentHashMap.newKeySet();
    private volatile NodeState standing = new NodeState.Changing("this node is starting");

    CurrentNodeState(Vertx vertx) {
        this.vertx = vertx;
    }

    NodeState now() {
        return standing;
    }

    void set(NodeState next) {
        NodeState before = standing;
        if (!next.equals(before)) {
            standing = next;
            linkOf(before).ifPresent(Link::close);
            watchers.forEach(Runnable::run);
        }
    }

    /** Tells the watcher of each change, until the answer is run. */
    Runnable watch(Runnable watcher) {
        watchers.add(watcher);
        return () -> watchers.remove(watcher);
    }

    /** Waits out a short change of leaders, so that callers hardly notice a rolling restart. */
    Future<NodeState> settled() {
        return await(state -> !(state instanceof NodeState.Changing), LONGEST_WAIT_MILLIS);
    }

    /** The way to whichever node leads after one that does not answer, if there soon is one. */
    Future<Optional<Link>> successorOf(Link lost) {
        Function<NodeState, Optional<Link>> next = state -> linkOf(state).filter(link -> link != lost);
        return await(
                        state -> state instanceof NodeState.Stuck
                                || next.apply(state).isPresent(),
                        LONGEST_SUCCESSION_MILLIS)
                .map(next);
    }

    private static Optional<Link> linkOf(NodeState state) {
        if (state instanceof NodeState.Following following) {
            return Optional.of(following.leader());
        }
        return state instanceof NodeState.Leading leading ? Optional.of(leading.self()) : Optional.empty();
    }

    private Future<NodeState> await(Predicate<NodeState> wanted, long millis) {
        CompletableFuture<NodeState> answer = new CompletableFuture<>();
        Runnable check = () -> {
            NodeState state = standing;
            if (wanted.test(state)) {
                answer.complete(state);
            }
        };
        Runnable unwatch = watch(check);
        long timer = vertx.setTimer(millis, id -> answer.complete(standing));
        check.run();
        return Future.fromCompletionStage(answer, vertx.getOrCreateContext()).andThen(done -> {
            unwatch.run();
            vertx.cancelTimer(timer);
        });
    }
}
