package dev.croniq.feature;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Lets an application wait for the scheduler from any thread that may block. */
public final class Blocking {
    private Blocking() {}

    /**
     * A Vert.x worker hands the work to a plain thread, so that nothing ties itself to the caller's context. So does a
     * thread that was interrupted, which must still be able to close the scheduler.
     */
    public static <T> T get(Supplier<T> work) {
        if (Context.isOnEventLoopThread()) {
            throw new IllegalStateException("this call blocks; on an event loop, put it in executeBlocking");
        }
        return Vertx.currentContext() == null && !Thread.currentThread().isInterrupted()
                ? work.get()
                : join(CompletableFuture.supplyAsync(work, task -> new Thread(task, "croniq-call").start()));
    }

    public static void run(Runnable work) {
        get(() -> {
            work.run();
            return true;
        });
    }

    public static <T> T call(Supplier<Future<T>> operation) {
        return get(() -> join(LocalTransport.call(operation)));
    }

    private static <T> T join(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
