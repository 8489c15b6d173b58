package dev.croniq.plugin.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.random.RandomGenerator;

/**
 * How often a job is tried, and how long it waits in between.
 *
 * @param maxAttempts counts the first run; {@code retry none} is 1
 * @param jitter from 0 to 1: each delay is multiplied by a random factor within {@code 1 ± jitter}
 */
@RecordBuilder
public record RetryPolicy(
        Strategy strategy, int maxAttempts, Duration base, Duration cap, Duration step, Duration delay, double jitter)
        implements RetryPolicyBuilder.With {

    public static final RetryPolicy DEFAULT = new RetryPolicy(
            Strategy.EXPONENTIAL,
            3,
            Duration.ofSeconds(2),
            Duration.ofSeconds(30),
            Duration.ofSeconds(5),
            Duration.ofSeconds(5),
            0.25);

    public enum Strategy {
        EXPONENTIAL,
        LINEAR,
        FIXED
    }

    /** The wait after the given attempt failed. The cap bounds growing delays, so it leaves a fixed one alone. */
    public Duration delayAfter(int attempt, RandomGenerator random) {
        double limit = (double) (strategy == Strategy.FIXED ? Durations.LONGEST : cap).toMillis();
        double millis = switch (strategy) {
            case EXPONENTIAL -> Math.scalb((double) base.toMillis(), attempt - 1);
            case LINEAR -> base.toMillis() + (double) step.toMillis() * (attempt - 1);
            case FIXED -> (double) delay.toMillis();
        };
        double factor = 1 + jitter * random.nextDouble(-1, 1);
        return Duration.ofMillis(Math.round(Math.min(limit, Math.min(limit, millis) * factor)));
    }
}
