package dev.croniq.runner;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.runner.common.Backoff;
import dev.croniq.runner.transport.RefusedException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Reads the failures that futures carry. */
final class Failures {
    private static final Backoff BACKOFF = new Backoff(100, 2_000);

    private Failures() {}

    static Throwable unwrap(Throwable failure) {
        Throwable cause = failure.getCause();
        boolean wrapper = failure instanceof CompletionException || failure instanceof ExecutionException;
        return wrapper && cause != null ? unwrap(cause) : failure;
    }

    /** The server's refusal, if making the same call again would be refused again. */
    static @Nullable RefusedException lasting(Throwable failure) {
        return unwrap(failure) instanceof RefusedException refusal && !refusal.temporary() ? refusal : null;
    }

    static String describe(Throwable failure) {
        Throwable cause = unwrap(failure);
        return requireNonNullElse(cause.getMessage(), cause.toString());
    }

    /** Waits for a call. Throws the server's refusal, or an {@link UncheckedIOException} if it did not answer. */
    static <T> T join(CompletableFuture<T> call) {
        try {
            return call.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UncheckedIOException(new InterruptedIOException("interrupted while waiting for the server"));
        } catch (ExecutionException e) {
            Throwable cause = unwrap(e);
            if (cause instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            throw new UncheckedIOException(
                    describe(cause), cause instanceof IOException io ? io : new IOException(cause));
        }
    }

    /** The pause after so many failures in a row: 100 ms, doubling to 2 s, less a fifth at random to spread a fleet. */
    static long backoffMs(int failures) {
        long full = BACKOFF.millisAfter(failures);
        return full - ThreadLocalRandom.current().nextLong(full / 5);
    }
}
