package dev.croniq.plugin.store;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What history to keep. Unfinished executions always stay, and so do those with a dead letter that has not expired.
 * Logs go with their execution at the latest.
 *
 * @param horizon older executions, skips, superseded revisions, tallies and audit events go; null keeps them for ever
 * @param alwaysKeep how many of each job's newest finished executions outlive the horizon
 * @param keepLast by job: how many finished executions to keep at most, whatever their age
 * @param keyedSince newer executions with an idempotency key stay, or a restart would forget the key
 * @param logHorizon logs that were last written to before it go, but for those of dead letters; null is no such limit
 * @param logBytes how large all logs may be together; zero is no limit
 */
public record Retention(
        Instant now,
        @Nullable Instant horizon,
        int alwaysKeep,
        Map<String, Integer> keepLast,
        Instant keyedSince,
        @Nullable Instant logHorizon,
        long logBytes) {}
