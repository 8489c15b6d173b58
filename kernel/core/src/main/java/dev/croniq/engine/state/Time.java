package dev.croniq.engine.state;

import dev.croniq.plugin.model.Ids;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** The time as the engine was last told it, and the ids and chance that go with it. */
public final class Time {
    public final RandomGenerator random;
    public final Ids ids;
    private ClockReading now;

    public Time(ClockReading now, RandomGenerator random) {
        this.now = now;
        this.random = random;
        this.ids = new Ids(random);
    }

    /** Answers how much further the wall clock moved than time really did. */
    public Duration moveTo(ClockReading later) {
        long wallMillis = later.wall().toEpochMilli() - now.wall().toEpochMilli();
        long realMillis = later.monotonicMillis() - now.monotonicMillis();
        now = later;
        return Duration.ofMillis(wallMillis - realMillis);
    }

    public Instant wall() {
        return now.wall();
    }

    public long monotonic() {
        return now.monotonicMillis();
    }

    public UUID nextId() {
        return ids.next(now.wall());
    }

    public static Instant earlier(Instant a, Instant b) {
        return a.isBefore(b) ? a : b;
    }

    public static Instant justBefore(Instant time) {
        return time.minusMillis(1);
    }
}
