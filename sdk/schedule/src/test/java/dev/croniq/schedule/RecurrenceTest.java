package dev.croniq.schedule;

import static dev.croniq.schedule.Examples.assertFires;
import static dev.croniq.schedule.Examples.at;
import static dev.croniq.schedule.Examples.calendar;
import static dev.croniq.schedule.Examples.fires;
import static dev.croniq.schedule.Examples.pick;
import static dev.croniq.schedule.Examples.schedule;
import static dev.croniq.schedule.Examples.timetable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.model.ScheduleDefinition;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import net.fortuna.ical4j.model.Recur;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecurrenceTest {
    @Test
    void firesWhenTheLibrarysOwnExpansionDoes() {
        Random random = new Random(5545);
        for (int round = 0; round < 300; round++) {
            String rule = rule(random) + pick(random, "", ";INTERVAL=2", ";INTERVAL=5") + pick(random, "", ";COUNT=7");
            LocalDateTime start = LocalDateTime.of(2027, 1, 1, 9, 30).plusDays(random.nextInt(365));
            LocalDateTime end = start.plusDays(rule.matches("FREQ=(HOUR|MINUTE).*") ? 8 : 4000);
            List<Instant> expected = new Recur<LocalDateTime>(rule)
                    .getDates(start, start, end).stream()
                            .map(time -> time.toInstant(ZoneOffset.UTC))
                            .toList();
            String text = "DTSTART:" + start.toString().replaceAll("[-:]", "") + "00 RRULE:" + rule;
            assertThat(fires(timetable(text), at("2026-01-01"), end.toInstant(ZoneOffset.UTC)))
                    .as(text)
                    .isEqualTo(expected);
        }
    }

    private static String rule(Random random) {
        return "FREQ="
                + pick(
                        random,
                        "MINUTELY;BYMINUTE=0,10,11;BYSECOND=5",
                        "HOURLY;BYMINUTE=0,45",
                        "DAILY;BYDAY=MO,SA;BYHOUR=6,18",
                        "WEEKLY",
                        "WEEKLY;BYDAY=TU,SU;WKST=" + pick(random, "SU", "MO"),
                        "MONTHLY",
                        "MONTHLY;BYDAY=-1FR,2MO",
                        "MONTHLY;BYMONTHDAY=-1,15",
                        "MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1,3",
                        "YEARLY",
                        "YEARLY;BYMONTH=3,11;BYDAY=-2SU",
                        "YEARLY;BYDAY=20MO",
                        "YEARLY;BYYEARDAY=100,-1");
    }

    @Test
    void everyNewFormCountsAsManyTimesAsItLists() {
        Random random = new Random(7);
        for (int round = 0; round < 200; round++) {
            ZoneId zone = pick(random, Examples.ZONES);
            Instant after = Examples.nearClockChange(random, zone);
            Instant until = after.plusSeconds(random.nextInt(9 * 86_400));
            LocalDateTime start = LocalDateTime.ofInstant(after.plusSeconds(random.nextInt(3 * 86_400) - 86_400), zone)
                    .withSecond(0);
            String rrule = "DTSTART:" + start.toString().replaceAll("[-:]", "") + "00 FREQ=";
            ScheduleDefinition schedule = schedule(pick(
                            random,
                            rrule + "HOURLY;INTERVAL=5;BYMINUTE=0,20",
                            rrule + "MINUTELY;INTERVAL=47;COUNT=100",
                            rrule + "DAILY;INTERVAL=2;BYHOUR=0,2,23;COUNT=8",
                            "every 100 minutes from " + start,
                            "every 2 days from " + start,
                            "oncalendar 0/2:15,45"))
                    .withTimezone(zone)
                    .withIfClosed(pick(random, List.of(ScheduleDefinition.IfClosed.values())));
            boolean moves = schedule.ifClosed() != ScheduleDefinition.IfClosed.SKIP;
            Timetable timetable = Timetables.of(schedule, moves ? calendar("include weekly weekday", zone) : null);
            assertThat(timetable.slots(after, until).map(Timetable.Span::count).orElse(0L))
                    .as("%s after %s", schedule, after)
                    .isEqualTo(slots(timetable, after, until));
        }
    }

    private static int slots(Timetable timetable, Instant after, Instant until) {
        return fires(from -> timetable.nextSlot(from).map(Timetable.Slot::at), after, until)
                .size();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rrule "FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=18"                        | 2027-03-01 | 2027-03-26T17:00 2027-04-30T16:00
            rrule "freq=daily;byhour=2;byminute=30;"                         | 2027-03-28 | 2027-03-28T01:00 2027-03-29T00:30
            FREQ=MINUTELY;INTERVAL=30                                        | 2027-10-31 | 2027-10-31T00:30 2027-10-31T01:00 2027-10-31T01:30
            FREQ=WEEKLY;INTERVAL=2;DTSTART=20270104T040000Z                  | 2027-03-20 | 2027-03-29T04:00
            DTSTART;TZID=Tokyo Standard Time:20270104T090000 RRULE:FREQ=DAILY | 2027-01-01 | 2027-01-04T00:00
            FREQ=YEARLY;BYWEEKNO=1,-1;BYDAY=MO;BYHOUR=1                      | 2029-12-01 | 2029-12-24 2029-12-31 2030-12-23 2030-12-30
            FREQ=YEARLY;BYMONTHDAY=13;BYDAY=FR;BYHOUR=2                      | 2027-01-01 | 2027-08-13 2028-10-13
            FREQ=WEEKLY;BYDAY=MO,TH;BYSETPOS=2;BYMONTH=1,2,3,4;BYHOUR=2      | 2027-03-26 | 2027-04-01 2027-04-08
            """)
    void firesInTheJobsZoneUnlessItsStartHasOne(String expression, String after, String expected) {
        assertFires(Timetables.of(schedule(expression, "Europe/Vienna"), null), after, expected);
    }

    @Test
    void anEndInUtcIsThatInstant() {
        Timetable ending = Timetables.of(schedule("FREQ=DAILY;BYHOUR=9;UNTIL=20270105T080000Z", "Europe/Vienna"), null);
        assertThat(fires(ending, at("2027-01-04"), 5)).containsExactly(at("2027-01-04T08:00"), at("2027-01-05T08:00"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=18             | at 18:00 on the last Friday of the month, UTC
            FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1 | at 00:00 on weekdays, but only on the last of those in the month, UTC
            DTSTART:20270104T040000 FREQ=WEEKLY;INTERVAL=2;COUNT=3 | at 04:00 on Mondays, every 2 weeks, starting Monday 2027-01-04, ending Monday 2027-02-01 04:00, UTC
            DTSTART:20270104T040000 FREQ=HOURLY;INTERVAL=5 | every 5 hours, starting Monday 2027-01-04 04:00, UTC
            """)
    void isDescribed(String rule, String description) {
        assertThat(timetable(rule).description()).isEqualTo(description);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30                      | can never fire
            FREQ=SECONDLY;INTERVAL=2;BYSECOND=1                      | can never fire
            FREQ=YEARLY;BYDAY=MO;BYSETPOS=60                         | can never fire
            DTSTART:20270104 FREQ=DAILY;UNTIL=20260101               | can never fire
            DTSTART:20270104 FREQ=DAILY;INTERVAL=7;BYDAY=TU;COUNT=9  | can never fire
            FREQ=WEEKLY                                              | takes its day from a start
            FREQ=DAILY;INTERVAL=3                                    | counts from a start
            FREQ=DAILY;INTERVAL=0                                    | a number from 1 on
            DTSTART:20270104 FREQ=SECONDLY;COUNT=999999999           | above the limit
            DTSTART:20270104 FREQ=YEARLY;INTERVAL=999999999          | limit of 100 years
            FREQ=DAILY;BYHOUR=24                                     | takes 0 to 23
            FREQ=DAILY;BYHOUR=1;BYHOUR=2                             | BYHOUR twice
            FREQ=DAILY;BYHOURS=1                                     | is not a part
            FREQ=DAILY;BYDAY=1MO                                     | needs FREQ=MONTHLY
            BYHOUR=1                                                 | lacks FREQ
            FREQ=DAILY EXDATE:20270104                               | with a calendar
            """)
    void isRefusedWithTheCause(String rule, String cause) {
        assertThatThrownBy(() -> timetable("rrule " + rule))
                .isInstanceOf(ScheduleException.class)
                .hasMessageContaining(cause);
    }
}
