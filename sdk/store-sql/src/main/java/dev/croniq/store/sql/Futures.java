package dev.croniq.store.sql;

import dev.croniq.plugin.StoreException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Ways to chain futures. */
final class Futures {
    private Futures() {}

    /** Takes the items in turn, and stops at the first failure. */
    static <T, R> Future<List<R>> inTurn(List<T> items, Function<T, Future<R>> action) {
        List<R> results = new ArrayList<>();
        Iterator<T> rest = items.iterator();
        return repeat(() ->
                        rest.hasNext() ? action.apply(rest.next()).map(results::add) : Future.succeededFuture(false))
                .map(results);
    }

    /** Runs the step until it answers false. Unlike a recursive {@code compose}, it needs no stack to unwind. */
    static Future<Void> repeat(Supplier<Future<Boolean>> step) {
        Promise<Void> done = Promise.promise();
        repeat(step, done);
        return done.future();
    }

    private static void repeat(Supplier<Future<Boolean>> step, Promise<Void> done) {
        Future.succeededFuture()
                .compose(start -> step.get())
                .onComplete(
                        again -> {
                            if (again) {
                                repeat(step, done);
                            } else {
                                done.complete();
                            }
                        },
                        done::fail);
    }

    /** Callers know nothing of SQL. */
    static <T> Future<T> failed(Throwable failure) {
        return Future.failedFuture(failure instanceof SQLException ? new StoreException(failure) : failure);
    }

    /** The same result, delivered on the context of the calling thread whichever thread produces it. */
    static <T> Future<T> forCaller(Vertx vertx, Future<T> result) {
        return Future.fromCompletionStage(result.toCompletionStage(), vertx.getOrCreateContext());
    }
}
