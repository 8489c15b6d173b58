package dev.croniq.feature.reports;

import dev.croniq.plugin.operations.Versions;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stop for the whole scheduler: while it is active, nothing is dispatched and fires are skipped.
 *
 * @param manualSince when a person switched it on; null while that switch is off
 * @param windowStart null with an end means "from now"
 * @param windowEnd null with a start means "until changed"
 * @param held as after a restore: schedules stand still instead, and nothing is lost, expires or is alerted
 */
public record Maintenance(
        @Nullable Instant manualSince,
        @Nullable Instant windowStart,
        @Nullable Instant windowEnd,
        @Nullable String note,
        @Nullable String updatedBy,
        @Nullable Instant updatedAt,
        boolean held) {

    public static final Maintenance OFF = new Maintenance(null, null, null, null, null, null, false);

    public String version() {
        return Versions.of(this);
    }

    public @Nullable Instant heldSince() {
        return held ? manualSince : null;
    }

    /** A mark in a backup says when that was taken. Its hold begins when a scheduler first finds it. */
    public Maintenance foundAt(Instant now) {
        String advice = note + "; see croniq maintenance before you end it";
        return held && updatedAt == null
                ? new Maintenance(now, windowStart, windowEnd, advice, updatedBy, now, true)
                : this;
    }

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
