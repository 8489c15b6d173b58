package dev.croniq.engine;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stop for the whole scheduler: while it is active, nothing is dispatched and fires are skipped.
 *
 * @param manualSince when a person switched it on; null while that switch is off
 * @param windowStart null with an end means "from now"
 * @param windowEnd null with a start means "until changed"
 */
public record Maintenance(
        @Nullable Instant manualSince,
        @Nullable Instant windowStart,
        @Nullable Instant windowEnd,
        @Nullable String note,
        @Nullable String updatedBy,
        @Nullable Instant updatedAt) {

    public static final Maintenance OFF = new Maintenance(null, null, null, null, null, null);

    /** Since when it has been active at that time; null if it is not. */
    public @Nullable Instant activeSince(Instant time) {
        if (manualSince != null) {
            return manualSince;
        }
        Instant start = windowStart == null && windowEnd != null ? updatedAt : windowStart;
        boolean inWindow = start != null && !time.isBefore(start) && (windowEnd == null || time.isBefore(windowEnd));
        return inWindow ? start : null;
    }
}
