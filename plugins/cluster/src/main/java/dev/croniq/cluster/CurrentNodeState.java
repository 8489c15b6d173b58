package dev.croniq.cluster;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Holds the node's standing, for any thread to read or wait on. */
final class CurrentNodeState {
    private static final long LONGEST_WAIT_MILLIS = 1500;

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
            if (before instanceof NodeState.Following old) {
                old.leader().close();
            }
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
        CompletableFuture<NodeState> answer = new CompletableFuture<>();
        Runnable check = () -> {
            if (!(standing instanceof NodeState.Changing)) {
                answer.complete(standing);
            }
        };
        Runnable unwatch = watch(check);
        long timer = vertx.setTimer(LONGEST_WAIT_MILLIS, id -> answer.complete(standing));
        check.run();
        return Future.fromCompletionStage(answer, vertx.getOrCreateContext()).andThen(done -> {
            unwatch.run();
            vertx.cancelTimer(timer);
        });
    }
}
