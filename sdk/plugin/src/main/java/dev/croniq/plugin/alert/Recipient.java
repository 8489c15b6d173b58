package dev.croniq.plugin.alert;

import org.jspecify.annotations.Nullable;

/**
 * How an alert stands with one of those to whom a channel leads.
 *
 * @param address as it may be stored and shown, and different for each
 * @param error why it has not arrived, in the receiver's words where there are any
 */
public record Recipient(
        String address, Status status, @Nullable String error) {
    public enum Status {
        DELIVERED,
        /** Another attempt may help. */
        PENDING,
        FAILED
    }
}
