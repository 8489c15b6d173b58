package dev.croniq.feature.reports;

import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.operations.Calendars.CalendarView;
import dev.croniq.schedule.Calendar;
import dev.croniq.schedule.ScheduleException;
import java.util.List;

/** Calendars as callers see them. The first look at a country's holidays loads them, so this may block. */
public final class CalendarViews {
    private CalendarViews() {}

    public static CalendarView of(Defined<CalendarDefinition> defined) {
        CalendarDefinition calendar = defined.value();
        return new CalendarView(
                calendar.id(),
                calendar.name(),
                calendar.timezone(),
                calendar.rules(),
                warnings(calendar),
                JobViews.managedBy(defined),
                defined.createdAt(),
                defined.updatedAt());
    }

    private static List<String> warnings(CalendarDefinition calendar) {
        try {
            return Calendar.of(calendar).warnings();
        } catch (ScheduleException faulty) {
            // A stored calendar that no longer reads must stay in the list, to be mended.
            return List.of(String.valueOf(faulty.getMessage()));
        }
    }
}
