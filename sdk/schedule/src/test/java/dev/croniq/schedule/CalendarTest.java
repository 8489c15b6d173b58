package dev.croniq.schedule;

import static dev.croniq.schedule.Examples.assertFires;
import static dev.croniq.schedule.Examples.at;
import static dev.croniq.schedule.Examples.calendar;
import static dev.croniq.schedule.Examples.fires;
import static dev.croniq.schedule.Examples.schedule;
import static dev.croniq.schedule.Examples.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.ScheduleDefinition.IfClosed;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CalendarTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            include weekly weekend                      | 2027-01-01 | 2027-01-02 2027-01-03 2027-01-09
            include weekly mon; include monthly 1..7    | 2027-01-01 | 2027-01-04 2027-02-01
            include monthly 30 31                       | 2027-01-31 | 2027-03-30
            include yearly 02-29                        | 2027-01-01 | 2028-02-29 2032-02-29
            include annual 01-05 2027-01-03             | 2027-01-01 | 2027-01-03 2027-01-05 2028-01-05
            include dated 2150-06-01                    | 2027-01-01 | 2150-06-01
            exclude annual 12-24..01-02                 | 2027-12-22 | 2027-12-23 2028-01-03
            exclude dated 2027-01-30..2027-03-02        | 2027-01-28 | 2027-01-29 2027-03-03
            include holidays AT                         | 2027-12-01 | 2027-12-08 2027-12-25 2027-12-26 2028-01-01
            include holidays US                         | 2027-12-01 | 2027-12-24 2027-12-25 2027-12-31 2028-01-01
            include holidays CO                         | 2027-01-02 | 2027-01-11 2027-03-22
            include holidays CO                         | 2029-01-02 | 2029-01-08 2029-03-19
            include holidays CO                         | 2027-05-02 | 2027-05-10 2027-05-31 2027-06-07 2027-07-05
            include holidays AR                         | 2027-10-01 | 2027-10-11 2027-12-08
            include holidays IE                         | 2028-01-10 | 2028-02-07
            include holidays GB ENG                     | 2027-12-01 | 2027-12-25 2027-12-26 2027-12-27 2027-12-28
            include holidays de by                      | 2027-01-01 | 2027-01-06
            include holidays DE                         | 2027-01-01 | 2027-03-26
            include holidays US-NY                      | 2027-10-01 | 2027-10-11
            include holidays GB ENG                     | 2027-03-01 | 2027-03-26 2027-03-29 2027-05-03 2027-05-31 2027-08-30
            """)
    void rulesSelectTheirDays(String rules, String after, String expected) {
        assertFires(Timetables.of(schedule("@daily"), calendar(rules)), after, expected);
    }

    @Test
    void aCountryAloneWarnsOfTheDaysThatMostOfItKeeps() {
        assertThat(calendar("exclude holidays GB").warnings())
                .singleElement()
                .asString()
                .contains("Easter Monday", "ENG");
        assertThat(List.of("GB ENG", "AT", "FR", "IT", "CO"))
                .allSatisfy(place -> assertThat(
                                calendar("exclude holidays " + place).warnings())
                        .isEmpty());
    }

    @Test
    void rulesReadAsPeopleSaveThem() {
        Calendar calendar = calendar("\ufeff# büro; hours\r\n\tINCLUDE Weekly \"Mon\"..\"Fri\" # open\r\n\r\n"
                + "include window \"09:00\" \"17:00\";; Exclude window 10:00..16:00;");
        assertFires(
                Timetables.of(schedule("1h"), calendar),
                "2027-01-01",
                "2027-01-01T09:00 2027-01-01T16:00 2027-01-04T09:00");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            exclude dated 2027-12-24     | calendar office: 'exclude dated 2027-12-24'
            include weekly Mon..Thu      | calendar office: outside 'include weekly Mon..Thu'
            exclude holidays US          | calendar office: Christmas, by 'exclude holidays US'
            """)
    void aClosedSlotSaysWhy(String rules, String reason) {
        Timetable timetable = Timetables.of(schedule("0 9 * * 1-5"), calendar(rules));
        assertThat(timetable.nextSlot(at("2027-12-24"))).contains(new Timetable.Slot(at("2027-12-24T09:00"), reason));
        assertFires(timetable, "2027-12-24", "2027-12-27T09:00");
    }

    @Test
    void aWindowIsInTheSchedulesZoneAndACalendarInItsOwn() {
        Timetable timetable = Timetables.of(
                schedule("1h", "Europe/Vienna").withWindow("23:00..02:00"), calendar("exclude weekly sat"));
        assertFires(timetable, "2027-01-01T12:00", "2027-01-01T22:00 2027-01-01T23:00 2027-01-03");
        assertThat(timetable.nextSlot(at("2027-01-01T12:00")).orElseThrow().closedBy())
                .isEqualTo("outside the window 23:00..02:00");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3rd      | include weekly weekday; exclude holidays AT  | 2027-01-07T05:00 2027-02-03T05:00
            3rd      | exclude holidays AT                          | 2027-01-07T05:00
            3rd      | include weekly Mon..Sat; exclude holidays AT | 2027-01-05T05:00
            1st last | exclude dated 2027-01-29                     | 2027-01-01T05:00 2027-01-28T05:00
            """)
    void businessDaysAreCountedInTheCalendar(String rank, String rules, String expected) {
        ScheduleDefinition definition = schedule("every " + rank + " business day of month at 06:00", "Europe/Vienna");
        assertFires(Timetables.of(definition, calendar(rules)), "2027-01-01", expected);
    }

    @Test
    void aBusinessDayIsNotLostToTheCalendarsZone() {
        ScheduleDefinition definition = schedule("every 1st business day of month at 06:00", "Asia/Tokyo");
        assertFires(Timetables.of(definition, calendar("include weekly weekday")), "2027-01-15", "2027-01-31T21:00");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            every 25th of month at 09:00 | NEXT     | 2027-12-01 | 2027-12-27T08:00 2028-01-25T08:00
            every 25th of month at 09:00 | NEXT     | 2027-12-26 | 2027-12-27T08:00
            every 25th of month at 09:00 | PREVIOUS | 2027-12-01 | 2027-12-24T08:00 2028-01-25T08:00
            every 25th of month at 09:00 | SKIP     | 2027-12-01 | 2028-01-25T08:00
            every day at 02:30           | NEXT     | 2027-03-27 | 2027-03-30T00:30 2027-03-31T00:30
            every 1 day                  | NEXT     | 2027-03-27 | 2027-03-30 2027-03-31
            once at 2500-01-02T10:00:00Z | NEXT     | 2027-01-01 | 2500-01-04T10:00
            once at 2027-01-02T10:00:00Z | NEXT     | 2027-01-01 | 2027-01-04T10:00
            """)
    void firesMoveOffClosedDaysAndMerge(String expression, IfClosed ifClosed, String after, String expected) {
        Calendar calendar = calendar("include weekly weekday; exclude holidays AT", ZoneId.of("Europe/Vienna"));
        assertFires(
                Timetables.of(schedule(expression, "Europe/Vienna").withIfClosed(ifClosed), calendar), after, expected);
    }

    @ParameterizedTest
    @CsvSource({"NEXT, 2027-06-15, 2029-02-15, 20", "PREVIOUS, 2031-03-15, 2032-03-15, 12"})
    void aFireWithNoOpenDayInReachIsAClosedSlot(IfClosed ifClosed, String first, String until, long count) {
        Timetable timetable =
                Timetables.of(schedule("0 0 15 * *").withIfClosed(ifClosed), calendar("include dated 2030-03-01"));
        Instant before = at(first).minusSeconds(1);

        Timetable.Slot slot = timetable.nextSlot(before).orElseThrow();

        assertThat(slot.at()).isEqualTo(at(first));
        assertThat(slot.closedBy()).contains("include dated 2030-03-01");
        assertThat(timetable.slots(at(first), at(until)).orElseThrow().count()).isEqualTo(count);
        assertFires(timetable, "2027-01-01", "2030-03-01");
    }

    @Test
    void holidaysPastTheIslamicTableCloseNothing() {
        assertFires(Timetables.of(schedule("0 0 1 6 *"), calendar("exclude holidays SA")), "2300-01-01", "2300-06-01");
    }

    @Test
    void yearsOfMovedSecondsAreCountedWithoutBeingWalked() {
        Timetable timetable =
                Timetables.of(schedule("* * * * * *").withIfClosed(IfClosed.NEXT), calendar("include weekly weekday"));
        Instant after = at("2027-01-02");
        assertThat(timetable
                        .slots(after, after.plus(Duration.ofDays(7 * 1000)))
                        .orElseThrow()
                        .count())
                .isEqualTo(5 * 1000 * 86_400L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @daily      | include weekly mon; include weekly tue | never opens
            @daily      | include window 09:00..09:00            | never opens
            @daily      | include window 09:00..17:00            | closed at each of its times
            0 9 * * sun | exclude weekly weekend                 | closed at each of its times
            0 9 25 12 * | exclude holidays AT                    | closed at each of its times
            every 24th business day of month at 9:00 | exclude weekly weekend | no date falls
            """)
    void aScheduleThatTheCalendarNeverAdmitsIsRefused(String expression, String rules, String cause) {
        assertThatThrownBy(() -> Timetables.of(schedule(expression), calendar(rules)))
                .isInstanceOf(ScheduleException.class)
                .hasMessageContainingAll("can never fire", cause);
    }

    @ParameterizedTest
    @EnumSource(IfClosed.class)
    void aCalendarThatHasEndedIsNoError(IfClosed ifClosed) {
        Timetable timetable =
                Timetables.of(schedule("@daily").withIfClosed(ifClosed), calendar("include dated 2020-05-04"));
        assertThat(fires(timetable, Instant.EPOCH, 2)).isEqualTo(times("2020-05-04"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            weekly mon                    | write include or exclude
            include weekly                | then its values
            include daily mon             | 'daily' is not a kind of rule
            include weekly moon           | 'moon' is not a day of the week
            include monthly 32            | write 1 to 31
            exclude annual 02-30          | '02-30' is not a date
            exclude dated 2027-02-01..03-01 | not a range of dates
            include window 9..17          | not a window
            exclude holidays Austria      | two-letter ISO country code
            exclude holidays US XX        | NY
            """)
    void aBadRuleSaysWhatToWrite(String rule, String advice) {
        assertThatThrownBy(() -> Calendar.checkRule(rule))
                .hasMessageContaining(advice)
                .isInstanceOfSatisfying(
                        ScheduleException.class, e -> assertThat(e.code()).isEqualTo("invalid_rules"));
        assertThatThrownBy(() -> calendar("# first\n" + rule)).hasMessageStartingWith("line 2: ");
    }

    @Test
    void oversizedRulesAreRefused() {
        assertThatThrownBy(() -> calendar("exclude monthly 1;".repeat(10_001))).hasMessageContaining("10000 rules");
        assertThatThrownBy(() -> calendar(" ".repeat(1_000_001))).hasMessageContaining("limit");
    }
}
