package dev.croniq.runner.transport;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request to run a job once. Null leaves a setting to the job.
 *
 * @param metadata laid over the job's own
 * @param require capabilities needed on top of the job's own
 * @param timeout a duration such as {@code 10m}
 * @param idempotencyKey a repeat with the same job and key answers the first execution
 * @param runAt when to run; null is now
 */
@RecordBuilder
public record Trigger(
        String jobKey,
        @Nullable Map<String, String> metadata,
        @Nullable List<String> require,
        @Nullable List<String> prefer,
        @Nullable String timeout,
        @Nullable String idempotencyKey,
        @Nullable Instant runAt)
        implements TriggerBuilder.With {

    public static Trigger of(String jobKey) {
        return new Trigger(jobKey, null, null, null, null, null, null);
    }
}
