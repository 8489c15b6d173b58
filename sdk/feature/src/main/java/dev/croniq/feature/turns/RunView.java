package dev.croniq.feature.turns;

import dev.croniq.feature.reports.Needs;
import dev.croniq.feature.reports.UsualDuration;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Ids;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An execution as the scheduler holds it. It is no copy, so only the scheduler's thread may read it. */
public interface RunView {
    Execution execution();

    JobView job();

    /** Whether its runner has sent output in this term. */
    boolean wrote();

    /** A missed fire has waited since it was made up for, and a retry since its delay ended. */
    long dueSinceMillis();

    /** Whether it runs, and has done so for far longer than its job usually does. */
    default boolean isOverlong(Instant now) {
        Execution.Claim claim = execution().claim();
        return claim != null
                && !execution().state().finished()
                && !now.isBefore(claim.at().plus(UsualDuration.limit(job().usualDuration())));
    }

    default boolean isEphemeral() {
        return Ids.isEphemeral(execution().id());
    }

    default boolean isCatchUp() {
        return execution().origin() == Execution.Origin.CATCH_UP;
    }

    default boolean isExternal() {
        return execution().origin() == Execution.Origin.EXTERNAL;
    }

    default boolean isBackfill() {
        return execution().overrides().backfillId() != null;
    }

    /**
     * Whether its success ends the job's failures. That a slot of the past succeeds is no sign that the live schedule has
     * recovered, unless it is the very one that failed last.
     */
    default boolean makesGood(@Nullable Instant failedFor) {
        return !isBackfill() || execution().scheduledFor().equals(failedFor);
    }

    /** The job's, with what this execution adds. */
    default Needs needs() {
        return Needs.of(job().job(), execution().overrides().require(), pinnedTo());
    }

    /** Set if only one runner may take it. */
    default @Nullable String pinnedTo() {
        return execution().overrides().runnerId();
    }
}
