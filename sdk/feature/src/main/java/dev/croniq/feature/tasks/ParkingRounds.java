package dev.croniq.feature.tasks;

import dev.croniq.plugin.store.Parked;
import dev.croniq.plugin.store.ParkedExecutions;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Does the reading for an engine whose runs may be parked, for one term. A run passes between memory and disk only in a
 * round: a read, a turn of the engine, and its commit. Rounds never overlap, so what one has read is still true in its
 * turn, and callers who arrive meanwhile share the next. All calls come from the scheduler's event loop.
 */
public final class ParkingRounds {
    private static final int IDS_PER_ROUND = 250;
    private static final long READ_LIMIT_SECONDS = 60;

    /** A command, with the tasks and executions that it is about. */
    public record Request(
            Collection<String> taskIds, Collection<UUID> executionIds, Runnable submit, Consumer<Throwable> refuse) {}

    private final Context context;
    private final ParkedExecutions store;
    private final Parking engine;
    private final Function<Runnable, Future<Void>> turn;
    private final Queue<Request> requests = new ArrayDeque<>();
    private boolean busy;

    /** @param turn runs a command of the engine, and completes after its commit; it fails once the term has ended */
    public ParkingRounds(
            Context context, ParkedExecutions store, Parking engine, Function<Runnable, Future<Void>> turn) {
        this.context = context;
        this.store = store;
        this.engine = engine;
        this.turn = turn;
    }

    public void submit(Request request) {
        if (engine.shelves().isEmpty()) {
            request.submit().run();
        } else {
            requests.add(request);
            wake();
        }
    }

    /** Call it after each commit. Requests and upkeep take turns, so that neither holds up the other. */
    public void wake() {
        if (busy
                || (requests.isEmpty()
                        && !engine.hasFarRuns()
                        && engine.wanted().isEmpty())) {
            return;
        }
        busy = true;
        onLoop(Future::succeededFuture)
                .compose(start -> answer())
                .compose(answered -> keepUp())
                .onComplete(round -> {
                    busy = false;
                    if (round.succeeded()) {
                        wake();
                    } else {
                        while (!requests.isEmpty()) {
                            requests.remove().refuse().accept(round.cause());
                        }
                    }
                });
    }

    private Future<Void> answer() {
        List<Request> round = new ArrayList<>();
        Set<String> taskIds = new HashSet<>();
        Set<UUID> executionIds = new HashSet<>();
        while (!requests.isEmpty() && taskIds.size() + executionIds.size() < IDS_PER_ROUND) {
            Request next = requests.remove();
            round.add(next);
            taskIds.addAll(next.taskIds());
            executionIds.addAll(next.executionIds());
        }
        if (round.isEmpty()) {
            return Future.succeededFuture();
        }
        return onLoop(() -> store.find(taskIds, executionIds)).transform(found -> {
            if (found.failed()) {
                round.forEach(request -> request.refuse().accept(found.cause()));
                return Future.succeededFuture();
            }
            return engine.offer(
                            found.result(),
                            () -> round.forEach(request -> request.submit().run()))
                    ? turn.apply(() -> {})
                    : Future.succeededFuture();
        });
    }

    private Future<Void> keepUp() {
        Future<Void> recalled = engine.wanted().map(this::recall).orElseGet(Future::succeededFuture);
        return recalled.compose(done -> engine.hasFarRuns() ? turn.apply(engine::park) : Future.succeededFuture());
    }

    /** A read that fails ends the term, since runs would be late and the scheduler must not seem ready. */
    private Future<Void> recall(Shelves.Recall wanted) {
        Future<Parked.Page> read = onLoop(() -> store.first(wanted.shelf(), wanted.until(), wanted.limit()));
        return read.transform(page -> turn.apply(() -> {
            if (page.failed()) {
                throw new IllegalStateException(
                        "the runs that wait on disk cannot be read: "
                                + page.cause().getMessage(),
                        page.cause());
            }
            engine.recall(wanted.shelf(), page.result());
        }));
    }

    private <T> Future<T> onLoop(Supplier<Future<T>> read) {
        Promise<T> result = Promise.promise();
        Future.succeededFuture()
                .compose(start -> read.get())
                .timeout(READ_LIMIT_SECONDS, TimeUnit.SECONDS)
                .onComplete(done -> context.runOnContext(next -> result.handle(done)));
        return result.future();
    }
}
