package dev.croniq.sources;

import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.schedule.Calendar;
import dev.croniq.schedule.ScheduleException;
import dev.croniq.schedule.Timetable;
import dev.croniq.schedule.Timetables;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The server's calendars, as they will be once a source is applied. */
final class Calendars {
    private final Map<String, CalendarDefinition> byName = new HashMap<>();
    private final Map<CalendarDefinition, Calendar> compiled = new HashMap<>();

    private Calendars() {}

    static Calendars after(Scene scene, Definitions had, Definitions wanted) {
        Calendars all = new Calendars();
        scene.calendars().forEach(one -> all.byName.put(one.name(), one));
        had.calendars().forEach(one -> all.byName.remove(one.name()));
        wanted.calendars().forEach(one -> all.byName.put(one.name(), one));
        return all;
    }

    /** The names of those that are added, changed or removed. */
    static Set<String> changed(Definitions had, Definitions wanted) {
        Set<String> names = new TreeSet<>();
        had.calendars().stream()
                .filter(one -> !wanted.calendars().contains(one))
                .forEach(one -> names.add(one.name()));
        wanted.calendars().stream()
                .filter(one -> !had.calendars().contains(one))
                .forEach(one -> names.add(one.name()));
        return names;
    }

    /** @throws ScheduleException if its calendar is not there, or does not go with it */
    Timetable timetable(ScheduleDefinition schedule) {
        if (schedule.calendar() == null) {
            return Timetables.of(schedule, null);
        }
        CalendarDefinition calendar = byName.get(schedule.calendar());
        if (calendar == null) {
            throw ScheduleException.schedule("unknown calendar '%s'".formatted(schedule.calendar()));
        }
        return Timetables.of(schedule, compiled.computeIfAbsent(calendar, Calendar::of));
    }
}
