package dev.croniq.feature.turns;

import dev.croniq.feature.reports.UsualDuration;
import dev.croniq.plugin.model.Job;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A job as the scheduler holds it. It is no copy, so only the scheduler's thread may read it. */
public interface JobView {
    Job job();

    default String key() {
        return job().key();
    }

    /** Whether an execution is due and waits for a runner. */
    boolean hasDue();

    boolean hasFaultySchedule();

    /** When it came back from retirement, if that was in this term; else long ago. */
    Instant returnedAt();

    /** Null until a run has succeeded. */
    @Nullable
    UsualDuration usualDuration();

    /** Among those that are due. A backfill does not count: it is meant to wait. */
    @Nullable
    RunView longestWaiting();

    @Nullable
    RunView longestRunning();
}
