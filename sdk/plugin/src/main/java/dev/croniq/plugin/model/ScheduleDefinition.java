package dev.croniq.plugin.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * One schedule of a job, as it was written.
 *
 * @param id a UUID; in a Croniqfile {@code dsl:KEY} for a job's first schedule, then {@code dsl:KEY#2} and so on
 * @param expression words, a cron expression or a duration, without options
 * @param timezone null means UTC
 * @param window a daily gate in the schedule's zone, such as {@code 22:00..04:00}
 * @param daysBoth whether a cron expression's day of the month and weekday must both match
 * @param spread shifts every planned time later by a stable offset below this, hashed from the job key
 */
@RecordBuilder
public record ScheduleDefinition(
        String id,
        String jobKey,
        String expression,
        @Nullable ZoneId timezone,
        @Nullable String calendar,
        IfClosed ifClosed,
        @Nullable String window,
        @Nullable Instant notBefore,
        @Nullable Instant notAfter,
        boolean daysBoth,
        @Nullable Duration spread,
        boolean enabled)
        implements ScheduleDefinitionBuilder.With {

    /** The expression of a schedule that never fires. */
    public static final String DISABLED = "disabled";
    /** The expression under which a schedule is stored that an embedding application gives as code. */
    public static final String CUSTOM = "custom";

    /** What becomes of a fire on a day when the calendar is closed. */
    public enum IfClosed {
        SKIP,
        NEXT,
        PREVIOUS
    }

    public static ScheduleDefinition of(String id, String jobKey, String expression) {
        return new ScheduleDefinition(
                id, jobKey, expression, null, null, IfClosed.SKIP, null, null, null, false, null, true);
    }
}
