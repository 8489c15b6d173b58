package dev.croniq.cluster;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The time of the store, carried on by the monotonic clock between readings. A node whose own clock is wrong would
 * otherwise fire everything early or late as soon as it led.
 */
final class StoreClock implements InstantSource {
    private static final Logger LOG = LoggerFactory.getLogger(StoreClock.class);
    private static final Duration TOLERANCE = Duration.ofMillis(20);
    private static final long NOTABLE_SECONDS = 5;

    private record Anchor(Instant time, long nanos) {
        Instant at(long later) {
            return time.plusNanos(later - nanos);
        }
    }

    private final InstantSource own;
    private volatile @Nullable Anchor anchor;
    private boolean warned;

    StoreClock(InstantSource own) {
        this.own = own;
    }

    @Override
    public Instant instant() {
        Anchor known = anchor;
        return known == null ? own.instant() : known.at(System.nanoTime());
    }

    /** The store read its clock at some moment between the two. The time is set only if it contradicts that. */
    void read(Instant storeTime, long askedNanos, long answeredNanos) {
        Anchor known = anchor;
        if (known == null
                || known.at(answeredNanos).isBefore(storeTime)
                || known.at(askedNanos).minus(TOLERANCE).isAfter(storeTime)) {
            // It is behind by the delay of the quickest answer, but never ahead, so that nothing fires early.
            anchor = new Anchor(storeTime, answeredNanos);
        }
        boolean wrong = Math.abs(offsetSeconds()) >= NOTABLE_SECONDS;
        if (wrong && !warned) {
            LOG.warn(
                    "This machine's clock differs from the database's by {} s; schedules follow the database's",
                    offsetSeconds());
        }
        warned = wrong;
    }

    /** How far this machine's own clock is ahead. */
    long offsetSeconds() {
        return Math.round((own.millis() - millis()) / 1000.0);
    }
}
