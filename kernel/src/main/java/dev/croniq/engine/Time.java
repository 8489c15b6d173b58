package dev.croniq.engine;

import dev.croniq.plugin.model.Ids;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** The time as the engine was last told it, and the ids and chance that go with it. */
final class Time {
    final RandomGenerator random;
    final Ids ids;
    private Moment now;

    Time(Moment now, RandomGenerator random) {
        this.now = now;
        this.random = random;
        this.ids = new Ids(random);
    }

    /** Answers how much further the wall clock moved than time really did. */
    Duration moveTo(Moment later) {
        long wallMillis = later.wall().toEpochMilli() - now.wall().toEpochMilli();
        long realMillis = later.monotonicMillis() - now.monotonicMillis();
        now = later;
        return Duration.ofMillis(wallMillis - realMillis);
    }

    Instant wall() {
        return now.wall();
    }

    long monotonic() {
        return now.monotonicMillis();
    }

    UUID nextId() {
        return ids.next(now.wall());
    }

    static Instant earlier(Instant a, Instant b) {
        return a.isBefore(b) ? a : b;
    }

    static Instant justBefore(Instant time) {
        return time.minusMillis(1);
    }
}
