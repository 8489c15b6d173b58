package dev.croniq.engine.state;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Ids;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An unfinished execution, with where it waits or who holds it. */
public final class Run {

    public final JobEntry job;
    /** Its place in the order of arrival. Ids would not do, as the clock can step back. */
    public final long arrival;
    /** What it adds to the engine's {@link Memory}. */
    public final int bytes;

    public Execution execution;
    /** Set while it is due and waits for a runner. */
    @Nullable
    public Lane lane;
    /** Set while a runner holds it. */
    @Nullable
    public Lease lease;

    /** Whether its runner has sent output in this term. */
    public boolean wrote;

    public boolean stored;
    boolean changed;

    public Run(JobEntry job, Execution execution, long arrival, int bytes) {
        this.bytes = bytes;
        this.job = job;
        this.execution = execution;
        this.arrival = arrival;
    }

    public UUID id() {
        return execution.id();
    }

    public boolean isEphemeral() {
        return Ids.isEphemeral(id());
    }

    public boolean isCatchUp() {
        return execution.origin() == Execution.Origin.CATCH_UP;
    }

    public boolean isExternal() {
        return execution.origin() == Execution.Origin.EXTERNAL;
    }

    public boolean isBackfill() {
        return execution.overrides().backfillId() != null;
    }

    /** Set if only one runner may take it. */
    @Nullable
    public String pinnedTo() {
        return execution.overrides().runnerId();
    }

    /** A missed fire has waited since it was made up for, and a retry since its delay ended. */
    public long dueSinceMillis() {
        return Math.max(execution.fireAt().toEpochMilli(), execution.createdAt().toEpochMilli());
    }

    public Duration timeout() {
        return requireNonNullElse(execution.overrides().timeout(), job.job().timeout());
    }
}
