package dev.croniq.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TwoZonesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 9 * * 1-5  | Asia/Tokyo          | America/Los_Angeles | include weekly Mon..Fri | Monday 2031-01-06 09:00 in Asia/Tokyo is on Sunday, and so counts as closed
            0 9 * * *    | Asia/Tokyo          | America/Los_Angeles | include weekly Mon..Fri | Saturday 2031-01-04 09:00 in Asia/Tokyo is on Friday, and so counts as open
            0 20 * * *   | America/Los_Angeles | UTC                 | exclude annual 12-25    | Wednesday 2031-12-24 20:00 in America/Los_Angeles is on Thursday, and so counts as closed
            30 1 * * 1-5 | Europe/Vienna       | UTC                 | include weekly Mon..Fri | Monday 2031-03-31 01:30 in Europe/Vienna is on Sunday
            0 9 * * 1-5  | Europe/Vienna       | UTC                 | include weekly Mon..Fri |
            0 9 * * 2-5  | Asia/Tokyo          | America/Los_Angeles | include weekly Mon..Fri |
            0 9 * * 1-5  | Asia/Tokyo          | Asia/Tokyo          | include weekly Mon..Fri |
            5m           | UTC                 | Asia/Tokyo          | include weekly Mon..Fri |
            """)
    void warnsOnlyWhereTheOtherDayChangesWhatFires(
            String expression, ZoneId zone, ZoneId ofCalendar, String rules, String expected) {
        Timetable timetable = Timetables.of(
                ScheduleDefinition.of("s", "a:b", expression).withTimezone(zone),
                Calendar.of(new CalendarDefinition("c", "office", ofCalendar, rules)));
        var warning = Timetables.onAnotherDay(timetable, Instant.parse("2031-01-01T00:00:00Z"));
        if (expected == null) {
            assertThat(warning).isEmpty();
        } else {
            assertThat(warning.orElseThrow()).contains(expected);
        }
    }
}
