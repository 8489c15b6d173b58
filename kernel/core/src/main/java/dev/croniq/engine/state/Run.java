package dev.croniq.engine.state;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.turns.RunView;
import dev.croniq.plugin.model.Execution;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An unfinished execution, with where it waits or who holds it. */
public final class Run implements RunView {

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

    @Override
    public Execution execution() {
        return execution;
    }

    @Override
    public JobEntry job() {
        return job;
    }

    @Override
    public boolean wrote() {
        return wrote;
    }

    public Duration timeout() {
        return requireNonNullElse(execution.overrides().timeout(), job.job().timeout());
    }
}
