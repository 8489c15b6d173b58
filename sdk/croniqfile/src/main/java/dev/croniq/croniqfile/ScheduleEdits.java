package dev.croniq.croniqfile;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.input.Requests;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.operations.Schedules;
import dev.croniq.schedule.ScheduleException;
import dev.croniq.schedule.Timetables;
import dev.croniq.schedule.Window;
import dev.croniq.schedule.Zones;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks a change to a schedule, and gives the schedule that results. Its calendar is the engine's to check. */
public final class ScheduleEdits {

    private ScheduleEdits() {}

    public static ScheduleDefinition fresh(String id, String jobKey) {
        return ScheduleDefinition.of(id, jobKey, ScheduleDefinition.DISABLED);
    }

    /** @param lineField what the request calls the expression */
    public static ScheduleLine apply(ScheduleDefinition old, Schedules.Fields edit, String lineField) {
        String line = edit.cronExpression();
        // A new line replaces the options in its braces too.
        ScheduleDefinition base = (line == null ? old : fresh(old.id(), old.jobKey()))
                .with()
                .timezone(edit.timezone() == null ? old.timezone() : zone("timezone", edit.timezone()))
                .calendar(edit.calendar() == null ? old.calendar() : calendar(edit.calendar()))
                .window(edit.window() == null ? old.window() : window(edit.window()))
                .enabled(requireNonNullElse(edit.enabled(), old.enabled()))
                .build();
        if (ScheduleDefinition.CUSTOM.equals(line)) {
            // The engine refuses this unless an embedding application has given the job a schedule as code.
            return new ScheduleLine(base.withExpression(ScheduleDefinition.CUSTOM), null);
        }
        return line == null ? new ScheduleLine(base, null) : reading(lineField, () -> ScheduleLine.parse(line, base));
    }

    /** Says so if it is a {@code once at} whose time is over. */
    public static Optional<String> passed(ScheduleDefinition schedule, Instant now) {
        String text = schedule.expression().strip();
        if (!text.regionMatches(true, 0, "once", 0, 4)) {
            return Optional.empty();
        }
        ScheduleDefinition bare =
                ScheduleDefinition.of(schedule.id(), schedule.jobKey(), text).withTimezone(schedule.timezone());
        return Timetables.of(bare, null).next(now).isPresent()
                ? Optional.empty()
                : Optional.of("the time of '%s' has passed".formatted(text));
    }

    /** Refuses what the save could not do. A time that was there before may have passed since. */
    public static void requireApplied(
            ScheduleDefinition old, ScheduleDefinition saved, Schedules.Saved edit, Instant now) {
        Requests.requireUnchanged("job_key", edit.jobKey(), saved.jobKey(), "cannot be changed");
        String advice = "is set in braces in cron_expression, such as 'every day at 06:00 { not_after … }'";
        Requests.requireUnchanged("not_before", edit.notBefore(), saved.notBefore(), advice);
        Requests.requireUnchanged("not_after", edit.notAfter(), saved.notAfter(), advice);
        requireNotNewlyPassed(old, saved, now);
    }

    public static void requireNotNewlyPassed(ScheduleDefinition old, ScheduleDefinition saved, Instant now) {
        if (!saved.expression().equals(old.expression()) || passed(old, now).isEmpty()) {
            requireNotPassed(saved, now, "cron_expression");
        }
    }

    public static void requireNotPassed(ScheduleDefinition schedule, Instant now, String field) {
        passed(schedule, now).ifPresent(problem -> {
            throw OperationException.invalid("invalid_schedule", field, problem + ", so it would never fire");
        });
    }

    public static @Nullable ZoneId zone(String field, @Nullable String text) {
        return text == null || text.isBlank() ? null : reading(field, () -> Zones.parse(Checks.name(field, text)));
    }

    /** Runs code of the schedule package, whose complaint becomes a refusal of the field. */
    public static <T> T reading(String field, Supplier<T> code) {
        try {
            return code.get();
        } catch (ScheduleException e) {
            throw OperationException.invalid(e.code(), field, field + ": " + e.getMessage());
        } catch (RuntimeException bug) {
            // Reading changes nothing, so its fault need not end the term.
            throw OperationException.from(bug);
        }
    }

    private static @Nullable String calendar(String name) {
        return name.isBlank() ? null : Checks.name("calendar", name);
    }

    private static @Nullable String window(String text) {
        if (text.isBlank()) {
            return null;
        }
        reading("window", () -> Window.parse(Checks.name("window", text)));
        return text;
    }
}
