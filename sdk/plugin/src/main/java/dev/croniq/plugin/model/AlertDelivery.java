package dev.croniq.plugin.model;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Recipient;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One alert on its way to one channel, or what became of it.
 *
 * @param alert without output or link, which are added as it is sent
 * @param error of the last attempt
 * @param triedAt when the last attempt ended
 * @param recipients empty unless the channel tells them apart
 */
@RecordBuilder
public record AlertDelivery(
        Alert alert,
        String channel,
        State state,
        int attempts,
        @Nullable Instant nextAttemptAt,
        @Nullable Instant deliveredAt,
        @Nullable String error,
        @Nullable Instant triedAt,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<Recipient> recipients)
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
        return new AlertDelivery(alert, channel, state, 0, null, null, null, null, List.of());
    }

    public boolean reachedAnyone() {
        return state == State.DELIVERED
                || recipients.stream().anyMatch(recipient -> recipient.status() == Recipient.Status.DELIVERED);
    }
}
