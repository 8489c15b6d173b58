package dev.croniq.engine.state;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;

/**
 * @param leaseTtl how long an attempt may go without a sign of life
 * @param dedupWindow how long an idempotency key outlives its execution's creation
 * @param bindRunners whether a runner id belongs to the client that first used it
 * @param maxBacklog past this many waiting executions in all, triggers are refused
 * @param maxBytes they are refused too once the engine holds this much
 */
@RecordBuilder
public record EngineSettings(
        Duration leaseTtl, Duration dedupWindow, boolean bindRunners, int maxBacklog, long maxBytes)
        implements EngineSettingsBuilder.With {

    public static final EngineSettings DEFAULT =
            new EngineSettings(Duration.ofSeconds(60), Duration.ofMinutes(10), true, 1_250_000, Long.MAX_VALUE / 2);
}
