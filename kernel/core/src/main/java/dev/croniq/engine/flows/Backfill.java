package dev.croniq.engine.flows;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A backfill as it stands.
 *
 * @param started how many slots have been queued, which makes it the index of the next
 * @param failing slots that are not over yet, and have had an execution end without success
 * @param failedSlots the first that failed; absent in what schema 2 stored
 */
@RecordBuilder
public record Backfill(
        UUID id,
        Order order,
        Instant createdAt,
        int total,
        int started,
        int succeeded,
        int failed,
        Set<Instant> failing,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<Instant> failedSlots,
        boolean cancelled,
        @Nullable Instant endedAt)
        implements BackfillBuilder.With {

    /** @param leftOut how many slots of the range it does not run */
    public record Order(String jobKey, Instant from, Instant to, int parallel, int leftOut, String by) {
        Order of(String otherKey) {
            return new Order(otherKey, from, to, parallel, leftOut, by);
        }
    }

    public int running() {
        return endedAt == null ? started - succeeded - failed : 0;
    }
}
