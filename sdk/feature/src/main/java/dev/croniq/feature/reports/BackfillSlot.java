package dev.croniq.feature.reports;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.model.Execution;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One planned time of a backfill. All that runs for it belongs to it: retries, each runner's part, and chain steps. */
public record BackfillSlot(UUID backfillId, Instant at) {
    public static @Nullable BackfillSlot of(Execution execution) {
        UUID id = execution.overrides().backfillId();
        return id == null
                ? null
                : new BackfillSlot(
                        id, requireNonNullElse(execution.overrides().backfillSlot(), execution.scheduledFor()));
    }

    /** What makes a run for that time a part of this slot. */
    public Execution.Overrides overridesFor(Instant planned) {
        return Execution.Overrides.NONE.withBackfillId(backfillId).withBackfillSlot(planned.equals(at) ? null : at);
    }
}
