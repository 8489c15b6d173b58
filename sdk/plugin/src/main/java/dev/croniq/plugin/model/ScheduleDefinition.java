package dev.croniq.plugin.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
 * @param firstKey set by the scheduler if the job was renamed. Times are still hashed from it, so that none moves.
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
        boolean enabled,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String firstKey)
        implements ScheduleDefinitionBuilder.With {

    /** The expression of a schedule that never fires. */
    public static final String DISABLED = "disabled";
    /** The expression under which a schedule is stored that an embedding application gives as code. */
    public static final String CUSTOM = "custom";

    private static final Pattern FILE_ID = Pattern.compile("dsl:(.*?)(#\\d+)?");
    private static final Pattern WORD = Pattern.compile("[^\\s\"]+");

    /** Without its id and what is only a matter of spelling. Two schedules with the same form would double each run. */
    public ScheduleDefinition form() {
        return with().id("")
                .expression(expression.replaceAll("\\s+", " "))
                .timezone(timezone == null ? ZoneOffset.UTC : timezone.normalized())
                .build();
    }

    /** What becomes of a fire on a day when the calendar is closed. */
    public enum IfClosed {
        SKIP,
        NEXT,
        PREVIOUS
    }

    public static ScheduleDefinition of(String id, String jobKey, String expression) {
        return new ScheduleDefinition(
                id, jobKey, expression, null, null, IfClosed.SKIP, null, null, null, false, null, true, null);
    }

    /** What {@code H} and {@code spread} are hashed from. */
    public String hashed() {
        return firstKey == null ? jobKey : firstKey;
    }

    /** The schedule as it would be written if its job, and those that it follows, had these keys. */
    public ScheduleDefinition renamed(UnaryOperator<String> keys) {
        boolean follows = expression.strip().regionMatches(true, 0, "after", 0, 5);
        return with().id(renamedId(id, keys))
                .jobKey(keys.apply(jobKey))
                .expression(
                        follows
                                ? WORD.matcher(expression)
                                        .replaceAll(word -> Matcher.quoteReplacement(keys.apply(word.group())))
                                : expression)
                .firstKey(null)
                .build();
    }

    /** The schedule as it was before its job was ever renamed. */
    public ScheduleDefinition underFirstKey() {
        return firstKey == null ? this : renamed(key -> key.equals(jobKey) ? hashed() : key);
    }

    public static String renamedId(String id, UnaryOperator<String> keys) {
        Matcher parts = FILE_ID.matcher(id);
        return parts.matches() ? "dsl:" + keys.apply(parts.group(1)) + id.substring(parts.end(1)) : id;
    }
}
