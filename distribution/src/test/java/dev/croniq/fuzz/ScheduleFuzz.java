package dev.croniq.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.croniqfile.Preview;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.schedule.CronConversion;
import dev.croniq.schedule.EventSchedule;
import dev.croniq.schedule.LinuxCron;
import dev.croniq.schedule.ScheduleException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/**
 * Any schedule is refused with a reason, or fires at rising times. The input's first line is the expression, its second
 * a window, and the rest the rules of a calendar.
 */
public final class ScheduleFuzz {
    private static final Instant NOW = Instant.parse("2027-03-27T12:00:00Z");
    private static final ZoneId ZONE = ZoneId.of("Europe/Vienna");

    private ScheduleFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String[] lines = FuzzText.of(input, 900).split("\n", 3);
        List<CalendarDefinition> calendars =
                lines.length < 3 ? List.of() : List.of(new CalendarDefinition("c", "c", null, lines[2]));
        ScheduleDefinition schedule = ScheduleDefinition.of("s", "a:b", lines[0])
                .withTimezone(ZONE)
                .withWindow(lines.length < 2 || lines[1].isEmpty() ? null : lines[1])
                .withCalendar(calendars.isEmpty() ? null : "c");

        EventSchedule.jobsBefore(schedule);
        mayRefuse(() -> assertThat(Preview.among(schedule, calendars, NOW, 3).next())
                .isSorted()
                .doesNotHaveDuplicates()
                .allMatch(NOW::isBefore));
        mayRefuse(() -> CronConversion.convert(lines[0]));
        mayRefuse(() -> LinuxCron.of(schedule, ZONE));
    }

    private static void mayRefuse(Runnable reading) {
        try {
            reading.run();
        } catch (ScheduleException refused) {
            assertThat(refused.getMessage()).isNotBlank();
        }
    }
}
