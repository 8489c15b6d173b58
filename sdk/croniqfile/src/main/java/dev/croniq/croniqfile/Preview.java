package dev.croniq.croniqfile;

import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.schedule.Calendar;
import dev.croniq.schedule.EventSchedule;
import dev.croniq.schedule.Schedule;
import dev.croniq.schedule.ScheduleException;
import dev.croniq.schedule.Timetable;
import dev.croniq.schedule.Timetables;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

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
     * @param calendars those that the schedule's calendar is looked for in, by name
     * @throws ScheduleException if the schedule, the calendar or the count is faulty
     */
    public static Preview among(
            ScheduleDefinition schedule, List<CalendarDefinition> calendars, Instant after, int count) {
        if (count < 1 || count > MOST) {
            throw ScheduleException.schedule("the count must be from 1 to " + MOST);
        }
        Calendar calendar = calendars.stream()
                .filter(candidate -> candidate.name().equals(schedule.calendar()))
                .findFirst()
                .map(Calendar::of)
                .orElse(null);
        if (schedule.calendar() != null && calendar == null) {
            throw ScheduleException.schedule("unknown calendar '%s'".formatted(schedule.calendar()));
        }
        Timetable timetable = Timetables.of(schedule, calendar);
        Schedule fires = time -> timetable.afterRun(time, time).or(() -> timetable.next(time));
        List<Instant> next = Stream.iterate(
                        fires.next(after.truncatedTo(ChronoUnit.SECONDS)),
                        Optional::isPresent,
                        fire -> fire.flatMap(fires::next))
                .limit(count)
                .map(Optional::orElseThrow)
                .toList();
        List<String> warnings = new ArrayList<>(Timetables.warnings(schedule));
        warnings.addAll(calendar == null ? List.of() : calendar.warnings());
        Timetables.closedForGood(timetable, after).ifPresent(warnings::add);
        Timetables.onAnotherDay(timetable, after).ifPresent(warnings::add);
        boolean assumed = EventSchedule.of(schedule) instanceof EventSchedule.FixedDelay;
        return new Preview(
                timetable.description()
                        + (assumed ? "; the times shown hold if one has just ended, and each takes no time" : ""),
                next,
                warnings);
    }
}
