package dev.croniq.croniqfile;

import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.schedule.Calendar;
import dev.croniq.schedule.ScheduleException;
import dev.croniq.schedule.Timetable;
import dev.croniq.schedule.Timetables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a schedule means, and when it fires next.
 *
 * @param description in plain English
 * @param next fewer than were asked for if the schedule ends
 */
public record Preview(String description, List<Instant> next, List<String> warnings) {
    public static final int DEFAULT_COUNT = 5;
    public static final int MOST = 1_000;

    /**
     * @param calendar the one that the schedule names, or null if it names none or there is no such calendar
     * @throws ScheduleException if the schedule, the calendar or the count is faulty
     */
    public static Preview of(
            ScheduleDefinition schedule, @Nullable CalendarDefinition calendar, Instant after, int count) {
        if (count < 1 || count > MOST) {
            throw ScheduleException.schedule("the count must be from 1 to " + MOST);
        }
        if (schedule.calendar() != null && calendar == null) {
            throw ScheduleException.schedule("unknown calendar '%s'".formatted(schedule.calendar()));
        }
        Calendar compiled = calendar == null ? null : Calendar.of(calendar);
        Timetable timetable = Timetables.of(schedule, compiled);
        List<Instant> next = Stream.iterate(
                        timetable.next(after), Optional::isPresent, fire -> fire.flatMap(timetable::next))
                .limit(count)
                .map(Optional::orElseThrow)
                .toList();
        List<String> warnings = new ArrayList<>(Timetables.warnings(schedule));
        warnings.addAll(compiled == null ? List.of() : compiled.warnings());
        return new Preview(timetable.description(), next, warnings);
    }

    /** @param calendars those that the schedule's calendar is looked for in, by name */
    public static Preview among(
            ScheduleDefinition schedule, List<CalendarDefinition> calendars, Instant after, int count) {
        CalendarDefinition calendar = calendars.stream()
                .filter(candidate -> candidate.name().equals(schedule.calendar()))
                .findFirst()
                .orElse(null);
        return of(schedule, calendar, after, count);
    }
}
