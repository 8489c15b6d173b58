package dev.croniq.engine.flows;

import dev.croniq.plugin.model.Execution;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One planned time of a backfill. All that runs for it belongs to it: retries, each runner's part, and chain steps. */
record BackfillSlot(UUID backfillId, Instant at) {

    static @Nullable BackfillSlot of(Execution execution) {
        UUID id = execution.overrides().backfillId();
        return id == null ? null : new BackfillSlot(id, execution.scheduledFor());
    }
}
