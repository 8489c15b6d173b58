package dev.croniq.schedule;

import static dev.croniq.schedule.Examples.at;
import static dev.croniq.schedule.Examples.calendar;
import static dev.croniq.schedule.Examples.schedule;
import static dev.croniq.schedule.Examples.timetable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.ScheduleDefinition.IfClosed;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            60                          | every minute
            every 90 minutes            | every 1 hour and 30 minutes
            every 2 days                | every 2 days at 00:00 UTC
            disabled                    | only when triggered
            once at 2031-05-04T06:30:00Z | once, at 2031-05-04 06:30 UTC
            */15 * * * *                | every 15 minutes
            0 1 * * *                   | at 01:00 every day, UTC
            TZ=Europe/Vienna 0 2 * * 1-5 | at 02:00 on weekdays, Europe/Vienna time
            30 9,17 * * sun,mon         | at 09:30 and 17:30 on Mondays and Sundays, UTC
            @hourly                     | every hour on the hour, UTC
            @yearly                     | at 00:00 on the 1st of January, UTC
            0 */2 * * *                 | every 2 hours on the hour, UTC
            */35 * * * *                | at minutes 0 and 35 of every hour, UTC
            */10 9-17 * * 6,7           | every 10 minutes from 09:00 to 17:59 on weekends, UTC
            * 1,3-5 * dec *             | every minute during hours 1 and 3 to 5 on every day in December, UTC
            5 8-18 * * *                | at minute 5 of hours 8 to 18, UTC
            */10 * * * * *              | every 10 seconds
            * 5 * * * *                 | every second during minute 5 of every hour, UTC
            7 * * * * *                 | at second 7 of every minute
            0 0 13 * fri                | at 00:00 on the 13th of every month and also on Fridays, UTC
            0 0 L-1,15W * *             | at 00:00 on the 2nd to last day and weekday nearest the 15th of every month, UTC
            5 0 0 ? * MON#2 2030        | at 00:00:05 on the 2nd Monday of the month in 2030, UTC
            every 1st 22nd last of month at 6:30 | at 06:30 on the 1st, 22nd and last day of every month, UTC
            every last business day of month at 6:30 | at 06:30 on the last business day of every month, UTC
            """)
    void eachFormIsDescribed(String expression, String description) {
        assertThat(timetable(expression).description()).isEqualTo(description);
    }

    @Test
    void optionsAreDescribed() {
        ScheduleDefinition definition = schedule("0 9 13 * fri", "Europe/Oslo")
                .withDaysBoth(true)
                .withWindow("8:00..17:00")
                .withIfClosed(IfClosed.PREVIOUS)
                .withNotAfter(at("2030-01-01"));
        assertThat(Timetables.of(definition, calendar("")).description())
                .isEqualTo("at 09:00 on the 13th of every month, but only on Fridays, only between 08:00 and 17:00,"
                        + " Europe/Oslo time, moved to the previous open day when calendar office is closed,"
                        + " until 2030-01-01 00:00 UTC");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                        | the schedule is empty
            dayly                     | write, for example
            every day                 | every day at 06:30
            every 0 seconds           | at least 1
            every 500ms               | whole number of seconds
            every 2 weeks             | from 2031-05-05
            every day at 24:00        | 00:00 to 23:59
            every moon at 1:00        | 'moon' is not a day
            every 32nd of month at 1:00 | 1st to 31st
            once at tomorrow          | not a date and time
            0 1 * *                   | has 4 fields
            0 1 * MON                 | has 4 fields
            60 * * * *                | the minute field takes 0 to 59, not 60
            */0 * * * *               | step of 0
            1-2-3 * * * *             | the minute field cannot be '1-2-3'
            0 0 * * MON#6             | the weekday field cannot be
            0 0 32W * *               | 1 to 31, not 32
            0 0 30 2 *                | can never fire: no date falls on the 30th of February
            0 0 0 29 2 ? 2027         | can never fire
            0 0 0 ? * 2 2030          | write names
            @reboot                   | run_on_register
            @every -5s                | above zero
            """)
    void aBadScheduleSaysWhatToWrite(String expression, String advice) {
        assertRefused(() -> timetable(expression), "invalid_schedule", advice);
    }

    @Test
    void badOptionsAreRefusedWithTheirOwnCode() {
        assertRefused(() -> Window.parse("22:00-04:00"), "invalid_window", "22:00..04:00");
        assertRefused(() -> Window.parse("9:00..09:00"), "invalid_window", "never open");
        assertRefused(
                () -> Timetables.of(schedule("0 17 * * *").withWindow("9:00..17:00"), null),
                "invalid_window",
                "never fire");
        assertRefused(() -> timetable("TZ=Mars @daily"), "unknown_timezone", "'Mars'");
        assertRefused(() -> timetable("1".repeat(1001)), "invalid_schedule", "limit of 1000");
        assertRefused(
                () -> Timetables.of(
                        schedule("5m").withNotBefore(at("2028-01-01")).withNotAfter(at("2027-01-01")), null),
                "invalid_schedule",
                "swap them");
    }

    @ParameterizedTest
    @CsvSource({
        "Europe/Viena, did you mean Europe/Vienna?",
        "new york, did you mean America/New_York?",
        "GMT+2, an IANA name",
        "'', an IANA name"
    })
    void anUnknownZoneGetsASuggestion(String name, String advice) {
        assertRefused(() -> Zones.parse(name), "unknown_timezone", advice);
    }

    @Test
    void zonesReadInAnyLetterCase() {
        assertThat(Zones.parse(" europe/VIENNA ")).isEqualTo(ZoneId.of("Europe/Vienna"));
    }

    @Test
    void warningsSpellOutOurReading() {
        assertThat(Timetables.warnings(schedule("0 0 */10 * 1")))
                .singleElement()
                .asString()
                .contains("the 1st, 11th, 21st and 31st of every month and also on Mondays", "Linux cron", "days both");
        assertThat(Timetables.warnings(schedule("0 0 9 ? * 2-6")))
                .singleElement()
                .asString()
                .contains("Tuesdays", "Quartz");
        assertThat(Timetables.warnings(schedule("every 29s")))
                .singleElement()
                .asString()
                .contains("under 30 seconds");
        assertThat(Timetables.warnings(schedule("0 0 */10 * 1").withDaysBoth(true)))
                .isEmpty();
        assertThat(List.of(
                        "0 0 1 * 1",
                        "0 9 * * 1-5",
                        "0 0 9 ? * MON#2",
                        "0 0 */2 * *",
                        "*/60 */24 * */12 *",
                        "*/30 */12 * * *",
                        "30s"))
                .allSatisfy(plain ->
                        assertThat(Timetables.warnings(schedule(plain))).isEmpty());
    }

    @ParameterizedTest
    @CsvSource({
        "*/90 * * * *, every 90 minutes",
        "0-59/120 * * * *, every 120 minutes",
        "*/45 * * * *, every 45 minutes",
        "0 */36 * * *, every 36 hours",
        "*/90 * * * * *, every 90 seconds",
        "0 0 */45 * *, every 45 days",
        "0 0 * * */14, every 2 weeks at 06:30 from 2031-05-05"
    })
    void aStepThatOnlyLooksLikeAnIntervalSuggestsIt(String cron, String interval) {
        assertThat(Timetables.warnings(schedule(cron)))
                .isEqualTo(CronConversion.convert(cron).warnings())
                .singleElement()
                .asString()
                .endsWith("write '%s'".formatted(interval));
        assertThat(Timetables.warnings(schedule(interval))).isEmpty();
    }

    @Test
    void theZoneMattersOnlyWhereItChangesAFire() {
        assertThat(List.of(
                        schedule("@daily"),
                        schedule("*/10 * * * *"),
                        schedule("5m").withWindow("9:00..17:00")))
                .allMatch(Timetables::followsWallClock);
        assertThat(List.of(schedule("5m"), schedule("*/15 * * * *"), schedule("TZ=UTC @daily"), schedule("disabled")))
                .noneMatch(Timetables::followsWallClock);
    }

    @Test
    void theSecondsFieldCanBeDemandedOrForbidden() {
        assertRefused(() -> SecondsField.REQUIRED.check("0 1 * * *"), "invalid_schedule", "'0 0 1 * * *'");
        assertRefused(() -> SecondsField.FORBIDDEN.check("TZ=UTC 0 0 1 * * *"), "invalid_schedule", "five fields");
        List.of("0 0 1 * * *", "@daily", "@every 5s", "5m").forEach(SecondsField.REQUIRED::check);
        List.of("0 1 * * *", "every day at 1:00").forEach(SecondsField.FORBIDDEN::check);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            */15 * * * *   | every 15 minutes                | false
            * * * * *      | every 1 minute                  | false
            */10 * * * *   | cron "*/10 * * * *"             | false
            0-59 0-23 * * * | cron "0-59 0-23 * * *"         | false
            @hourly        | cron "0 * * * *"                | false
            @weekly        | every sunday at 00:00           | false
            30 2 * * *     | every day at 02:30              | false
            0 9 * * 1-5    | every weekday at 09:00          | false
            0 9 * * sat-sun | every weekend at 09:00         | false
            0 9 1,15,L * * | every 1st 15th last of month at 09:00 | false
            0 0 1 * 1      | cron "0 0 1 * 1"                | false
            0 0 */10 * 1   | cron "0 0 */10 * 1"             | true
            H 2 * * *      | cron "H 2 * * *"                | false
            """)
    void conversionUsesWordsOnlyWhereTheyAreExact(String cron, String expression, boolean daysBoth) {
        assertThat(CronConversion.convert(cron))
                .returns(expression, CronConversion::expression)
                .returns(daysBoth, CronConversion::daysBoth);
    }

    @Test
    void conversionRefusesWhatLinuxCronReadsOtherwise() {
        assertRefused(() -> CronConversion.convert("0 19-7 * * *"), "invalid_schedule", "two ranges");
        assertRefused(() -> CronConversion.convert("5/10 * * * *"), "invalid_schedule", "5-59/10");
    }

    private static void assertRefused(Runnable action, String code, String advice) {
        assertThatThrownBy(action::run)
                .hasMessageContaining(advice)
                .isInstanceOfSatisfying(
                        ScheduleException.class, e -> assertThat(e.code()).isEqualTo(code));
    }
}
