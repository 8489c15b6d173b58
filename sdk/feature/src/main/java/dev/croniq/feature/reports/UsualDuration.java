package dev.croniq.feature.reports;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How long a job's successful runs take, at their longest of late, and the one rule for when a run is overlong. It follows
 * the long runs rather than the mean, so that a backup which is full on Sundays is not overlong every Sunday.
 *
 * @param seconds rounded up, so that most runs leave it as it is and cost no write
 */
public record UsualDuration(long seconds, Instant changedAt) {
    private static final int TIMES = 3;
    private static final Duration LEAST_LIMIT = Duration.ofMinutes(5);
    private static final Duration DAY = Duration.ofDays(1);
    private static final long MOST_SECONDS = Duration.ofDays(365).toSeconds();

    /**
     * A run is overlong once it has lasted this long.
     *
     * @param usual null for a job that has yet to succeed
     */
    public static Duration limit(@Nullable UsualDuration usual) {
        return usual == null ? DAY : Duration.ofSeconds(Math.max(LEAST_LIMIT.toSeconds(), usual.seconds * TIMES));
    }

    /** With one more successful run. It is the same object if nothing has changed. */
    public static UsualDuration after(@Nullable UsualDuration usual, long durationMs, Instant now) {
        // A run that hung and then ended well must not excuse the next one.
        long most = Math.min(MOST_SECONDS, limit(usual).toSeconds());
        long took = Math.max(1, Math.min(most, (durationMs - 1) / 1000 + 1));
        if (usual == null || took > usual.seconds) {
            return new UsualDuration(took, now);
        }
        // It sinks by the day and not by the run, or a frequent job would forget its nightly long run.
        boolean sinks = took < usual.seconds && !now.isBefore(usual.changedAt.plus(DAY));
        return sinks ? new UsualDuration(Math.max(took, usual.seconds * 9 / 10), now) : usual;
    }

    public Duration length() {
        return Duration.ofSeconds(seconds);
    }
}
