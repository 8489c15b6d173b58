package dev.croniq.schedule;

import static dev.croniq.schedule.Examples.assertFires;
import static dev.croniq.schedule.Examples.at;
import static dev.croniq.schedule.Examples.calendar;
import static dev.croniq.schedule.Examples.fires;
import static dev.croniq.schedule.Examples.schedule;
import static dev.croniq.schedule.Examples.timetable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.model.ScheduleDefinition;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnchoredIntervalsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            every 2 weeks on monday at 04:00 from 2027-01-04          | 2026-01-01 | 2027-01-04T03:00 2027-01-18T03:00 2027-02-01T03:00
            every 2 weeks on monday at 04:00 from 2027-01-04          | 2027-03-10 | 2027-03-15T03:00 2027-03-29T02:00
            every 2 weeks on monday at 04:00 from 2027-01-06          | 2027-01-01 | 2027-01-11T03:00 2027-01-25T03:00
            Every other week on Mon, Sun at 04:00 from 2027-01-06     | 2027-01-01 | 2027-01-10T03:00 2027-01-18T03:00 2027-01-24T03:00
            every fortnight at 04:00 from 2027-01-06                  | 2027-01-01 | 2027-01-06T03:00 2027-01-20T03:00
            every 14 days from 2027-03-15T09:00                       | 2027-01-01 | 2027-03-15T08:00 2027-03-29T07:00
            every 3 days at 02:30 from 2027-03-25                     | 2027-01-01 | 2027-03-25T01:30 2027-03-28T01:00 2027-03-31T00:30
            every 3 days at 02:30 from 2027-10-28                     | 2027-10-29 | 2027-10-31T00:30 2027-11-03T01:30
            every 3 months on the last friday at 18:00 from 2027-01-01 | 2027-01-01 | 2027-01-29T17:00 2027-04-30T16:00 2027-07-30T16:00
            every 3 months on the 15th at 06:00 from 2027-01-20       | 2027-01-01 | 2027-02-15T05:00 2027-05-15T04:00
            every 2 months on the last day at 06:00 from 2027-12-01   | 2027-01-01 | 2027-12-31T05:00 2028-02-29T05:00
            every 6 months on the first business day at 06:00 from 2027-05-01 | 2027-01-01 | 2027-05-03T04:00 2027-11-01T05:00
            every month on the 2nd tuesday at 06:00                   | 2027-01-01 | 2027-01-12T05:00 2027-02-09T05:00
            every 2 years at 06:00 from 2028-02-29                    | 2027-01-01 | 2028-02-29T05:00 2032-02-29T05:00
            every friday at 06:00 from 2027-01-09                     | 2027-01-01 | 2027-01-15T05:00 2027-01-22T05:00
            every 90 minutes from 2027-01-04T09:00                    | 2027-01-01 | 2027-01-04T08:00 2027-01-04T09:30
            every 90 minutes from 2027-03-28T01:00                    | 2027-01-01 | 2027-03-28T00:00 2027-03-28T01:30 2027-03-28T03:00
            every 7h from 2027-01-04T09:00-05:00                      | 2027-01-05 | 2027-01-05T04:00 2027-01-05T11:00
            """)
    void firesInTheJobsZone(String expression, String after, String expected) {
        assertFires(Timetables.of(schedule(expression, "Europe/Vienna"), null), after, expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            every 2 weeks on monday at 04:00 from 2027-01-04 | at 04:00 on Mondays, every 2 weeks, starting Monday 2027-01-04, UTC
            every 3 days at 06:00 from 2027-01-04            | at 06:00 every 3 days, starting Monday 2027-01-04, UTC
            every 3 months at 06:00 from 2027-01-04          | at 06:00 on the 4th, every 3 months, starting Monday 2027-01-04, UTC
            every 2 hours from 2027-01-04T09:00+01:00        | every 2 hours, starting Monday 2027-01-04 08:00 UTC
            """)
    void isDescribed(String expression, String description) {
        assertThat(timetable(expression).description()).isEqualTo(description);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            every 2 weeks on monday at 04:00                    | needs a date to count from
            every 3 days at 04:00                               | needs a date to count from
            every 2 weeks from 2027-01-04                       | the time of day is missing
            every 0 days at 04:00 from 2027-01-04               | between a day and 100 years
            every 999999999 fortnight at 04:00 from 2027-01-04  | between a day and 100 years
            every 3 days at 04:00 from 2027-02-30               | takes a date
            every 3 days from 2027-01-04T04:00Z                 | takes only a date
            every 3 days on monday at 04:00 from 2027-01-04     | needs weeks, months or years
            every 2 months on the 6th friday at 04:00 from 2027-01-04 | no month has a 6th Friday
            every year on the 30th at 04:00 from 2027-02-01     | can never fire
            """)
    void isRefusedWithTheCause(String expression, String cause) {
        assertThatThrownBy(() -> timetable(expression))
                .isInstanceOf(ScheduleException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aPlainFortnightIsToldThatItFiresOnThursdays() {
        ScheduleDefinition plain = schedule("every 14 days", "Europe/Vienna");
        assertThat(Timetables.warnings(plain.withNotBefore(at("2027-01-04T03:00"))))
                .singleElement()
                .asString()
                .contains("on Thursdays at 00:00 UTC", "'every 2 weeks on monday at 04:00 from 2027-01-04'");
        assertThat(Timetables.warnings(plain)).singleElement().asString().contains("Thursdays");
        assertThat(Timetables.warnings(schedule("every 5 hours").withNotBefore(at("2027-01-04T09:10"))))
                .singleElement()
                .asString()
                .contains("'every 300 minutes from 2027-01-04T09:10'");
        assertThat(Timetables.warnings(schedule("every 6 hours").withNotBefore(at("2027-01-04"))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            every 3 months at 06:00 from 2027-01-31                   | April 2027
            every 2 years at 06:00 from 2028-02-29                    | February 2030
            every 2 months on the 5th friday at 06:00 from 2027-01-01 | March 2027
            every 6 months at 06:00 from 2027-01-31                   |
            every 3 months on the last day at 06:00 from 2027-01-31   |
            every 9 weeks at 06:00 from 2027-01-31                    |
            """)
    void aMonthThatLacksItsDayIsNamed(String expression, String month) {
        assertThat(Timetables.warnings(schedule(expression)))
                .map(warning -> warning.replaceAll(" has no such day.*", ""))
                .isEqualTo(month == null ? List.of() : List.of(month));
    }

    @Test
    void aFirstDayThatMovesOntoAWholeOneIsCountedOnce() {
        Timetable moved = Timetables.of(
                schedule("every 2 hours from 2027-01-03T12:00").withIfClosed(ScheduleDefinition.IfClosed.NEXT),
                calendar("include weekly weekday"));
        assertThat(fires(moved, at("2027-01-01"), at("2027-01-04T23:00"))).hasSize(12);
        assertThat(moved.slots(at("2027-01-01"), at("2027-01-04T23:00"))
                        .orElseThrow()
                        .count())
                .isEqualTo(12);
    }
}
