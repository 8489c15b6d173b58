package dev.croniq.engine;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Ids;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An unfinished execution, with where it waits or who holds it. */
final class Run {

    final JobEntry job;
    /** Its place in the order of arrival. Ids would not do, as the clock can step back. */
    final long arrival;
    /** What it adds to the engine's {@link Memory}. */
    final int bytes;

    Execution execution;
    /** Set while it is due and waits for a runner. */
    @Nullable
    Lane lane;
    /** Set while a runner holds it. */
    @Nullable
    Lease lease;

    /** Whether its runner has sent output in this term. */
    boolean wrote;

    boolean stored;
    boolean changed;

    Run(JobEntry job, Execution execution, long arrival, int bytes) {
        this.bytes = bytes;
        this.job = job;
        this.execution = execution;
        this.arrival = arrival;
    }

    UUID id() {
        return execution.id();
    }

    boolean isEphemeral() {
        return Ids.isEphemeral(id());
    }

    boolean isCatchUp() {
        return execution.origin() == Execution.Origin.CATCH_UP;
    }

    boolean isExternal() {
        return execution.origin() == Execution.Origin.EXTERNAL;
    }

    boolean isBackfill() {
        return execution.overrides().backfillId() != null;
    }

    /** Set if only one runner may take it. */
    @Nullable
    String pinnedTo() {
        return execution.overrides().runnerId();
    }

    /** A missed fire has waited since it was made up for, and a retry since its delay ended. */
    long dueSinceMillis() {
        return Math.max(execution.fireAt().toEpochMilli(), execution.createdAt().toEpochMilli());
    }

    Duration timeout() {
        return requireNonNullElse(execution.overrides().timeout(), job.job().timeout());
    }
}
