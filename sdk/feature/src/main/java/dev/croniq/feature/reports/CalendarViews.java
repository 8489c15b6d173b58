package dev.croniq.feature.reports;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.operations.Calendars;
import dev.croniq.plugin.operations.Calendars.CalendarView;
import dev.croniq.schedule.Calendar;
import dev.croniq.schedule.ScheduleException;
import java.time.YearMonth;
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
                defined.updatedAt(),
                defined.version());
    }

    public static List<Calendars.Day> days(CalendarDefinition definition, YearMonth month) {
        Calendar calendar = Calendar.of(definition);
        return month.atDay(1)
                .datesUntil(month.plusMonths(1).atDay(1))
                .map(date -> new Calendars.Day(
                        date.toString(), calendar.closedBy(date).orElse(null)))
                .toList();
    }

    public static YearMonth month(String text) {
        if (!text.matches("(19[7-9]|[2-9]\\d\\d)\\d-(0[1-9]|1[0-2])")) {
            throw OperationException.invalidValue("month", "must read like 2031-12, from 1970 on");
        }
        return YearMonth.parse(text);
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
