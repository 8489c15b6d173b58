package dev.croniq.plugin.store;

import dev.croniq.plugin.model.Execution;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Which executions to list. A component that is null or empty does not filter. Times become ids through
 * {@link dev.croniq.plugin.model.Ids#firstAt}.
 *
 * @param jobKey a key or a glob
 * @param jobKeyContains matches in any letter case
 * @param jobGlobs of which the key must match one
 * @param fromId the smallest id to include
 * @param beforeId only ids smaller than this
 * @param dueSince the earliest {@link Execution#fireAt} to include
 * @param dueUntil the latest
 */
@RecordBuilder
public record ExecutionFilter(
        @Nullable String jobKey,
        @Nullable String jobKeyContains,
        List<String> jobGlobs,
        Set<Execution.State> states,
        @Nullable String runnerId,
        @Nullable UUID fromId,
        @Nullable UUID beforeId,
        @Nullable Instant dueSince,
        @Nullable Instant dueUntil,
        int limit)
        implements ExecutionFilterBuilder.With {

    public static ExecutionFilter newest(int limit) {
        return new ExecutionFilter(null, null, List.of(), Set.of(), null, null, null, null, null, limit);
    }
}
