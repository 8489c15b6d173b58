package dev.croniq.alerts;

import dev.croniq.plugin.alert.Recipient;
import dev.croniq.plugin.model.AlertDelivery;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one attempt at a delivery ended.
 *
 * @param error null if it arrived
 * @param retryAfter how long the receiver wants to be left alone; null if no retry can help
 * @param needless nothing was sent, since the run that it was to tell of wrote nothing after all
 */
record Attempt(
        AlertDelivery tried,
        @Nullable String error,
        @Nullable Duration retryAfter,
        List<Recipient> recipients,
        boolean needless) {
    /** It has learnt nothing about who has the alert. */
    static Attempt failed(AlertDelivery tried, String error, @Nullable Duration retryAfter) {
        return new Attempt(tried, error, retryAfter, tried.recipients(), false);
    }
}
