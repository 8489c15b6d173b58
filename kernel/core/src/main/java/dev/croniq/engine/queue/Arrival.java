package dev.croniq.engine.queue;

import dev.croniq.engine.state.JobPart;
import dev.croniq.plugin.model.Execution;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What sets one new execution apart. All else comes from its job, in {@link Attempts#enqueue}.
 *
 * @param metadata laid over the job's
 */
@RecordBuilder
public record Arrival(
        Execution.Origin origin,
        Instant fireAt,
        Instant scheduledFor,
        int attempt,
        @Nullable String scheduleId,
        @Nullable UUID parentId,
        Map<String, String> metadata,
        Execution.Overrides overrides,
        @Nullable String idempotencyKey)
        implements ArrivalBuilder.With {

    public static Arrival at(Execution.Origin origin, Instant time, @Nullable String scheduleId) {
        return new Arrival(origin, time, time, 1, scheduleId, null, Map.of(), Execution.Overrides.NONE, null);
    }

    public Arrival in(JobPart part) {
        return part.runnerId() == null ? this : withOverrides(overrides.withRunnerId(part.runnerId()));
    }

    /** Another attempt at the same work. */
    public static Arrival again(Execution.Origin origin, Execution earlier, Instant time) {
        return new Arrival(
                origin,
                time,
                earlier.scheduledFor(),
                earlier.attempt() + 1,
                null,
                earlier.id(),
                earlier.metadata(),
                earlier.overrides(),
                null);
    }
}
