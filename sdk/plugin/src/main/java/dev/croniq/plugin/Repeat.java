package dev.croniq.plugin;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Runs a step again and again, never two at once. */
public final class Repeat {
    private Repeat() {}

    /** Whether it fails or not, for as long as the calling verticle lives. */
    public static Future<Void> every(Vertx vertx, Duration period, Supplier<Future<?>> step) {
        AtomicBoolean busy = new AtomicBoolean();
        vertx.setPeriodic(period.toMillis(), timer -> {
            if (busy.compareAndSet(false, true)) {
                Future.succeededFuture().compose(start -> step.get()).onComplete(done -> busy.set(false));
            }
        });
        return Future.succeededFuture();
    }

    /** @param step answers the pause before the next one, or none to end; its failure ends it too */
    public static Future<Void> until(Vertx vertx, Future<?> stop, Supplier<Future<Optional<Duration>>> step) {
        Promise<Void> ended = Promise.promise();
        stop.onComplete(stopped -> ended.tryComplete());
        next(vertx, step, ended);
        return ended.future();
    }

    private static void next(Vertx vertx, Supplier<Future<Optional<Duration>>> step, Promise<Void> ended) {
        if (!ended.future().isComplete()) {
            Future.succeededFuture()
                    .compose(start -> step.get())
                    .onFailure(ended::tryFail)
                    .onSuccess(pause -> pause.ifPresentOrElse(
                            time -> vertx.setTimer(Math.max(1, time.toMillis()), timer -> next(vertx, step, ended)),
                            ended::tryComplete));
        }
    }
}
