package dev.croniq.engine.queue;

import dev.croniq.engine.state.Run;
import dev.croniq.engine.state.Time;
import dev.croniq.plugin.model.Job;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What follows a failed attempt, by its job's retry policy: another attempt, a dead letter, or nothing. */
record Retries(@Nullable Instant nextAttemptAt, @Nullable String deadReason) {
    private static final Retries NONE = new Retries(null, null);

    static Retries after(Run run, String error, boolean permanent, Time time) {
        Job job = run.job.job();
        int attempt = run.execution.attempt();
        if (run.execution.state().finished()
                || run.isSuperseded()
                || run.isEphemeral()
                || run.isExternal()
                || run.job.isExternal()) {
            return NONE;
        }
        if (attempt < job.retry().maxAttempts() && !permanent && !run.job.isDeleted()) {
            return new Retries(time.wall().plus(job.retry().delayAfter(attempt, time.random)), null);
        }
        if (!job.deadLetter().enabled()) {
            return NONE;
        }
        String hint = job.deadLetter().operatorHint();
        String cause = permanent ? "permanent failure" : "exhausted after %d attempts".formatted(attempt);
        return new Retries(null, cause + ": " + error + (hint == null ? "" : " — " + hint));
    }
}
