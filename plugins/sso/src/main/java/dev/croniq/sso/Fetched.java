package dev.croniq.sso;

import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The latest answer of another server. All who ask while a call is under way share it. */
final class Fetched<T> {
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(2);

    private final InstantSource clock;
    private final Supplier<Future<T>> call;
    private @Nullable Future<T> latest;
    private Instant askedAt = Instant.EPOCH;

    Fetched(InstantSource clock, Supplier<Future<T>> call) {
        this.clock = clock;
        this.call = call;
    }

    synchronized Future<T> noOlderThan(Duration oldest) {
        Instant now = clock.instant();
        Duration age = Duration.between(askedAt, now).abs();
        if (latest == null || (latest.isComplete() && age.compareTo(latest.failed() ? AFTER_FAILURE : oldest) >= 0)) {
            askedAt = now;
            latest = Future.succeededFuture().compose(start -> call.get());
        }
        return latest;
    }
}
