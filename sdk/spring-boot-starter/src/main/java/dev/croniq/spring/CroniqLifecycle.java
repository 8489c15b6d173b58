package dev.croniq.spring;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.SetupException;
import dev.croniq.runner.transport.RefusedException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/**
 * Starts once every bean is ready, and just before the web server and message listeners do, so that their first request
 * can enqueue. It stops after their last, and before any bean is destroyed.
 */
final class CroniqLifecycle implements SmartLifecycle {
    private static final int BEFORE_THE_WEB_SERVER = DEFAULT_PHASE - 4096;

    private final Supplier<Setup> setup;
    private volatile @Nullable Scheduling running;

    /** A handler may enqueue before the start has returned, and waits for this. */
    private volatile @Nullable CompletableFuture<Scheduling> starting;

    private volatile @Nullable Thread starter;

    CroniqLifecycle(Supplier<Setup> setup) {
        this.setup = setup;
    }

    @Override
    public void start() {
        Setup now = setup.get();
        CompletableFuture<Scheduling> started = new CompletableFuture<>();
        starter = Thread.currentThread();
        starting = started;
        try {
            running =
                    now.properties().server().url().isEmpty() ? EmbeddedScheduler.start(now) : RemoteRunner.start(now);
            started.complete(running);
        } catch (IllegalArgumentException | RefusedException | OperationException mistake) {
            throw new SetupException(String.valueOf(mistake.getMessage()), mistake);
        } finally {
            starting = null;
            started.cancel(false);
        }
    }

    /** Handlers that are finishing can still enqueue. */
    @Override
    public void stop() {
        try {
            ifRunning().ifPresent(Scheduling::close);
        } finally {
            running = null;
        }
    }

    @Override
    public boolean isRunning() {
        return running != null;
    }

    @Override
    public int getPhase() {
        return BEFORE_THE_WEB_SERVER;
    }

    Optional<Scheduling> ifRunning() {
        return Optional.ofNullable(running);
    }

    Scheduling current() {
        CompletableFuture<Scheduling> soon = starting;
        if (soon != null && !Thread.currentThread().equals(starter)) {
            return soon.join();
        }
        return ifRunning()
                .orElseThrow(
                        () -> new IllegalStateException(
                                "Croniq runs only between the start and the stop of the application context; to enqueue at start-up, use an ApplicationRunner"));
    }

    Scheduling.Standing standing() {
        return ifRunning().map(Scheduling::standing).orElse(new Scheduling.Standing(null, "it is not running"));
    }
}
