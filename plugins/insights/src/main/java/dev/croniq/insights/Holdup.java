package dev.croniq.insights;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.model.Execution;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of time in which work was seen to wait, and what for.
 *
 * @param jobKey {@link #ALL} if it held up all work, whatever that asked for
 * @param runs which of the job's executions it held up, as {@link #runsLike} names them
 * @param reason as it was put then; null for the moment at which a scheduler started
 */
record Holdup(String jobKey, String runs, @Nullable String reason, Instant from, Instant to) {
    static final String ALL = "";

    /** Executions of one job wait for the same thing if they ask the same of a runner. Missed fires have a limit of their own. */
    static String runsLike(Execution execution, boolean underLimit) {
        Execution.Overrides asks = execution.overrides();
        String lane = execution.origin() == Execution.Origin.CATCH_UP ? "catch-up " : "live ";
        return (underLimit ? lane : "") + requireNonNullElse(asks.runnerId(), "") + asks.require();
    }

    boolean concerns(Execution execution) {
        return jobKey.equals(ALL) || runs.equals(runsLike(execution, true)) || runs.equals(runsLike(execution, false));
    }

    boolean touches(Instant start, Instant end) {
        return to.isAfter(start) && !from.isAfter(end);
    }

    Duration within(Instant start, Instant end) {
        return Duration.between(from.isAfter(start) ? from : start, to.isBefore(end) ? to : end);
    }

    Holdup of(String otherKey) {
        return new Holdup(otherKey, runs, reason, from, to);
    }

    Holdup until(Instant time) {
        return new Holdup(jobKey, runs, reason, from, time);
    }
}
