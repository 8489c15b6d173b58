package dev.croniq.plugin.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What happens when a job's last attempt fails.
 *
 * @param retention zero means for ever
 * @param replayMaxAge past this age, counted from the planned time, a replay must be forced
 */
@RecordBuilder
public record DeadLetterPolicy(
        boolean enabled,
        Duration retention,
        @Nullable String operatorHint,
        @Nullable Duration replayMaxAge) implements DeadLetterPolicyBuilder.With {

    public static final DeadLetterPolicy DEFAULT = new DeadLetterPolicy(true, Duration.ofDays(30), null, null);
}
