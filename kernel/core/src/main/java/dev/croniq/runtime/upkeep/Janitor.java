package dev.croniq.runtime.upkeep;

import dev.croniq.engine.Engine;
import dev.croniq.plugin.store.Retention;
import dev.croniq.plugin.store.Store;
import dev.croniq.runtime.commits.Scheduler;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies retention in small steps, beside the engine, so that it never holds up a fire. */
public final class Janitor extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(Janitor.class);
    private static final int ALWAYS_KEEP = 10;
    private static final Duration BETWEEN_ROUNDS = Duration.ofSeconds(10);
    private static final Duration BETWEEN_STEPS = Duration.ofMillis(5);

    private final Store store;
    private final Scheduler scheduler;
    private final Duration history;
    private final Duration dedupWindow;
    private boolean stopped;

    /** @param history zero keeps it for ever */
    public Janitor(Store store, Scheduler scheduler, Duration history, Duration dedupWindow) {
        this.store = store;
        this.scheduler = scheduler;
        this.history = history;
        this.dedupWindow = dedupWindow;
    }

    @Override
    public Future<?> start() {
        vertx.setTimer(BETWEEN_ROUNDS.toMillis(), id -> round());
        return Future.succeededFuture();
    }

    @Override
    public Future<?> stop() {
        stopped = true;
        return Future.succeededFuture();
    }

    private void round() {
        Promise<Void> done = Promise.promise();
        // Only a scheduler that is ready answers, so only the leader prunes.
        scheduler
                .read(this::retention)
                .onSuccess(retention -> step(retention, done))
                .onFailure(notReady -> done.complete());
        done.future()
                .onFailure(fault -> LOG.warn("Old history could not be deleted: {}", fault.getMessage()))
                .onComplete(over -> after(BETWEEN_ROUNDS, this::round));
    }

    private void step(Retention retention, Promise<Void> done) {
        store.prune(retention).onFailure(done::fail).onSuccess(more -> {
            if (more) {
                after(BETWEEN_STEPS, () -> step(retention, done));
            } else {
                done.complete();
            }
        });
    }

    private void after(Duration delay, Runnable task) {
        context.runOnContext(turn -> {
            if (!stopped) {
                vertx.setTimer(delay.toMillis(), id -> task.run());
            }
        });
    }

    private Retention retention(Engine engine) {
        Instant now = engine.now();
        return new Retention(
                now,
                history.isZero() ? null : now.minus(history),
                ALWAYS_KEEP,
                engine.catalog().keepLast(),
                now.minus(dedupWindow));
    }
}
