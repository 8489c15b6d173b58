package dev.croniq.embedded;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;

/** A clock for an application's tests. It stands still, and a scheduler that uses it follows each move at once. */
public final class ManualClock implements InstantSource {
    private final List<Runnable> followers = new CopyOnWriteArrayList<>();
    private final AtomicReference<Instant> now;

    public ManualClock(Instant start) {
        now = new AtomicReference<>(start);
    }

    @Override
    public Instant instant() {
        return requireNonNull(now.get());
    }

    public void advance(Duration step) {
        now.updateAndGet(before -> before.plus(step));
        followers.forEach(Runnable::run);
    }

    public void set(Instant time) {
        now.set(time);
        followers.forEach(Runnable::run);
    }

    /** @return stops following */
    Runnable onMove(Runnable follower) {
        followers.add(follower);
        return () -> followers.remove(follower);
    }
}
