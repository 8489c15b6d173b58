package dev.croniq.plugin.model;

import dev.croniq.runner.common.Durations;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** How often a job is tried, and how long it waits in between. */
@RecordBuilder
public record RetryPolicy(
        @Setting(
                name = "retry.strategy",
                label = "Backoff",
                help = "How the wait between attempts grows.",
                byDefault = "exponential")
        Strategy strategy,

        @Setting(
                name = "max_retries",
                label = "Attempts",
                help = "All attempts, the first included.",
                byDefault = "3",
                forCommand = "1",
                forHttp = "1")
        int maxAttempts,

        @Setting(name = "retry.base", label = "First wait", help = "Where a growing wait starts.", byDefault = "2s")
        Duration base,

        @Setting(name = "retry.cap", label = "Last wait", help = "Where a growing wait stops.", byDefault = "30s")
        Duration cap,

        @Setting(name = "retry.step", label = "Step", help = "What a linear wait grows by.", byDefault = "5s")
        Duration step,

        @Setting(name = "retry.delay", label = "Fixed wait", help = "The wait of a fixed backoff.", byDefault = "5s")
        Duration delay,

        @Setting(
                name = "retry.jitter",
                label = "Jitter",
                help = "Each wait varies at random by up to this share, from 0 to 1.",
                byDefault = "0.25")
        double jitter)
        implements RetryPolicyBuilder.With {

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
