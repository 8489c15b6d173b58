package dev.croniq.feature;

import dev.croniq.plugin.operations.EventSink;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** Drives a stream: one round after another, until a round ends it or the caller leaves. */
public final class Rounds {
    private final Promise<Void> ended = Promise.promise();
    private final Vertx vertx;
    private final Supplier<Future<Optional<Duration>>> round;

    private Rounds(Vertx vertx, Supplier<Future<Optional<Duration>>> round) {
        this.vertx = vertx;
        this.round = round;
    }

    /** @param round answers the pause before the next one, or none to end the stream */
    public static Future<Void> run(Vertx vertx, EventSink events, Supplier<Future<Optional<Duration>>> round) {
        Rounds rounds = new Rounds(vertx, round);
        events.closed().onComplete(gone -> rounds.ended.tryComplete());
        rounds.next();
        return rounds.ended.future();
    }

    private void next() {
        if (!ended.future().isComplete()) {
            Future.succeededFuture()
                    .compose(start -> round.get())
                    .onComplete(
                            pause -> pause.ifPresentOrElse(
                                    time -> vertx.setTimer(Math.max(1, time.toMillis()), timer -> next()),
                                    ended::tryComplete),
                            ended::tryFail);
        }
    }
}
