package dev.croniq.feature.reports;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.store.ExecutionFilter;
import dev.croniq.plugin.store.ExecutionFilterBuilder;
import dev.croniq.plugin.store.History;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;

/** How far back the record of a job is whole. */
public final class KeptHistory {
    private static final int MOST_READ = 10_000;

    private KeptHistory() {}

    /** Of a planned time before this one, there may have been an execution that is no longer kept. */
    public static Future<Instant> since(Job job, History history, Duration retention, Instant now) {
        Instant horizon = retention.isZero() ? Instant.EPOCH : now.minus(retention);
        int kept = Math.min(job.keepLast(), MOST_READ);
        if (kept == 0) {
            return Future.succeededFuture(horizon);
        }
        ExecutionFilter newest = ExecutionFilterBuilder.builder(ExecutionFilter.newest(kept))
                .jobKey(job.key())
                .states(EnumSet.range(Execution.State.COMPLETED, Execution.State.SNOOZED))
                .build();
        return history.outlines(newest)
                .map(found -> found.size() < kept
                        ? horizon
                        : Collections.max(List.of(horizon, found.get(kept - 1).createdAt())));
    }
}
