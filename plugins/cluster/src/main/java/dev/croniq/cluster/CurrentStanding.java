package dev.croniq.cluster;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Holds the node's standing, for any thread to read or wait on. */
final class CurrentStanding {
    private static final long LONGEST_WAIT_MILLIS = 1500;

    private final Vertx vertx;
    private final Set<Runnable> watchers = ConcurrentHashMap.newKeySet();
    private volatile Standing standing = new Standing.Changing("this node is starting");

    CurrentStanding(Vertx vertx) {
        this.vertx = vertx;
    }

    Standing now() {
        return standing;
    }

    void set(Standing next) {
        Standing before = standing;
        if (!next.equals(before)) {
            standing = next;
            if (before instanceof Standing.Following old) {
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
    Future<Standing> settled() {
        CompletableFuture<Standing> answer = new CompletableFuture<>();
        Runnable check = () -> {
            if (!(standing instanceof Standing.Changing)) {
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
