package dev.croniq.plugin.model;

import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A person's decision that holds alerts back for a while. */
public sealed interface Silence {
    /** When it ends by itself; null leaves that to a person. */
    @Nullable
    Instant until();

    /** Changes a rule without an edit of the Croniqfile. A rule has at most one. */
    record RuleOverride(
            String ruleName,
            Mode mode,
            @Nullable Duration throttle,
            @Nullable Instant until,
            @Nullable String note,
            String createdBy,
            Instant createdAt)
            implements Silence {}

    enum Mode {
        SNOOZED,
        DISABLED,
        THROTTLED
    }

    /**
     * A window without alerts, which may lie ahead.
     *
     * @param ruleName null means every rule
     * @param jobKey globs with commas between them; null means every alert, also those about no job
     */
    record Mute(
            UUID id,
            @Nullable String ruleName,
            @Nullable String jobKey,
            Instant from,
            Instant until,
            @Nullable String note,
            String createdBy,
            Instant createdAt)
            implements Silence {}

    /**
     * Someone is dealing with this job. It also ends when the job succeeds.
     *
     * @param suppressed how many alerts it has held back
     */
    record Acknowledgement(
            String jobKey, Instant until, @Nullable String note, String createdBy, Instant createdAt, long suppressed)
            implements Silence {}
}
