package dev.croniq.plugin.model;

import dev.croniq.plugin.alert.Alert;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One alert on its way to one channel, or what became of it.
 *
 * @param alert without output or link, which are added as it is sent
 * @param error of the last attempt
 */
@RecordBuilder
public record AlertDelivery(
        Alert alert,
        String channel,
        State state,
        int attempts,
        @Nullable Instant nextAttemptAt,
        @Nullable Instant deliveredAt,
        @Nullable String error)
        implements AlertDeliveryBuilder.With {

    public enum State {
        PENDING,
        DELIVERED,
        FAILED,
        THROTTLED,
        /** Held back because a person has acknowledged the job's trouble. */
        ACKNOWLEDGED,
        /** Held back by a snooze, a disabled rule or a mute. */
        SNOOZED
    }

    public static AlertDelivery of(Alert alert, String channel, State state) {
        return new AlertDelivery(alert, channel, state, 0, null, null, null);
    }
}
