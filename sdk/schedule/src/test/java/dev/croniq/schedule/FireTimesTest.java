package dev.croniq.schedule;

import static dev.croniq.schedule.Examples.assertFires;
import static dev.croniq.schedule.Examples.at;
import static dev.croniq.schedule.Examples.fires;
import static dev.croniq.schedule.Examples.schedule;
import static dev.croniq.schedule.Examples.times;
import static dev.croniq.schedule.Examples.timetable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.io.IOException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FireTimesTest {
    record Case(String schedule, String timezone, String after, List<String> next) {}

    @ParameterizedTest
    @CsvSource({"fire-times.jsonl, 600", "clock-changes.jsonl, 300"})
    void recordedCasesFireAtTheirTimes(String file, int count) throws IOException {
        List<Case> cases = new ObjectMapper()
                .readerFor(Case.class)
                .<Case>readValues(getClass().getResourceAsStream("/schedule/" + file))
                .readAll();
        assertThat(cases).hasSize(count).allSatisfy(known -> {
            Timetable timetable = Timetables.of(schedule(known.schedule(), known.timezone()), null);
            assertThat(fires(
                            timetable,
                            Instant.parse(known.after()),
                            known.next().size()))
                    .map(Instant::toString)
                    .isEqualTo(known.next());
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            30 2 * * *                | America/New_York | 2021-03-14       | 2021-03-14T07:00 2021-03-15T06:30
            every day at 02:30        | America/New_York | 2021-03-14       | 2021-03-14T07:00 2021-03-15T06:30
            15 1 * * *                | America/New_York | 2016-11-06       | 2016-11-06T05:15 2016-11-07T06:15
            15 1 * * *                | America/New_York | 2016-11-06T06:05 | 2016-11-07T06:15
            15 * * * *                | America/New_York | 2016-11-06T05:00 | 2016-11-06T05:15 2016-11-06T06:15
            0 */30 2 31 10 ? 2027     | Europe/Vienna    | 2027-10-31T00:10 | 2027-10-31T00:30 2027-10-31T01:00
            0 1 * * *                 | UTC              | 2027-01-01       | 2027-01-01T01:00 2027-01-02T01:00
            0 0 */10 * 1              | UTC              | 2027-01-01       | 2027-01-04 2027-01-11
            every 15 minutes          | Asia/Kathmandu   | 2027-01-01T00:07 | 2027-01-01T00:15 2027-01-01T00:30
            every 30s                 | UTC              | 2027-01-01       | 2027-01-01T00:00:30
            EVERY 1H30M               | UTC              | 2027-01-01       | 2027-01-01T01:30 2027-01-01T03:00
            every hour                | Asia/Kolkata     | 2027-01-01       | 2027-01-01T01:00
            every 7 days              | Europe/Vienna    | 2027-01-01       | 2027-01-07 2027-01-14
            300                       | UTC              | 2027-01-01       | 2027-01-01T00:05
            4 hours                   | UTC              | 2027-01-01       | 2027-01-01T04:00
            @every 1.5h               | UTC              | 2027-01-01       | 2027-01-01T01:30
            @every 500ms              | UTC              | 2027-01-01       | 2027-01-01T00:00:01
            every tue thu at 06:30    | UTC              | 2027-01-01       | 2027-01-05T06:30 2027-01-07T06:30
            every Sat..Mon at 5:45    | UTC              | 2027-01-03T06:00 | 2027-01-04T05:45 2027-01-09T05:45
            every "Sat" .. "Mon" at "5:45" | UTC         | 2027-01-03T06:00 | 2027-01-04T05:45 2027-01-09T05:45
            every 1st last of month at 0:00 | UTC        | 2028-02-01       | 2028-02-29 2028-03-01
            every 31st of month at 0:00 | UTC            | 2027-01-31       | 2027-03-31 2027-05-31
            every 3rd business day of month at 0:00 | UTC | 2027-01-01      | 2027-01-05 2027-02-03
            once at 2031-05-04T06:30:00 | Europe/Vienna  | 2027-01-01       | 2031-05-04T06:30
            once at 2031-05-04t06:30:00.2+02:00 | UTC    | 2027-01-01       | 2031-05-04T04:30:01
            cron "CRON_TZ=asia/tokyo 0 9 * * *" | Europe/Vienna | 2027-01-01 | 2027-01-02
            TZ=Asia/Tokyo @daily      | UTC              | 2027-01-01       | 2027-01-01T15:00
            0 22-2/2 * * *            | UTC              | 2027-01-01T01:00 | 2027-01-01T02:00 2027-01-01T22:00 2027-01-02
            0 0 * nov-feb saturday-7  | UTC              | 2027-02-27       | 2027-02-28 2027-11-06
            0 0 * * WED,THU           | UTC              | 2027-01-01       | 2027-01-06 2027-01-07
            0 0 * * 5/2               | UTC              | 2027-01-01       | 2027-01-08
            */90 * * * *              | UTC              | 2027-01-01       | 2027-01-01T01:00
            0 0 29 2 *                | UTC              | 2096-03-01       | 2104-02-29
            0 0 * 2 MON#5             | UTC              | 2072-03-01       | 2112-02-29
            0 0 0 1,L JUL ? 2030/2    | UTC              | 2027-01-01       | 2030-07-01 2030-07-31 2032-07-01
            0 0 0 ? * FRIL *          | UTC              | 2027-01-01       | 2027-01-29 2027-02-26
            """)
    void eachFormFiresAtItsTimes(String expression, String zone, String after, String expected) {
        assertFires(Timetables.of(schedule(expression, zone), null), after, expected);
    }

    @Test
    void daysBothDemandsDateAndWeekday() {
        assertFires(
                Timetables.of(schedule("0 0 */10 * 1").withDaysBoth(true), null),
                "2027-01-01",
                "2027-01-11 2027-02-01");
    }

    @Test
    void relativeDaysAreRightInEveryShapeOfMonth() {
        for (int day = 1; day <= 31; day++) {
            int n = day;
            assertDays(
                    n + "W * *", first -> n > first.lengthOfMonth() ? null : nearestWeekday(first.withDayOfMonth(n)));
            assertDays("L-" + (n - 1) + " * *", first -> first.plusMonths(1).minusDays(n));
        }
        assertDays("LW * *", first -> nearestWeekday(first.plusMonths(1).minusDays(1)));
        for (int day = 0; day <= 7; day++) {
            DayOfWeek weekday = DayOfWeek.SUNDAY.plus(day);
            assertDays("* * " + day + "L", first -> first.with(TemporalAdjusters.lastInMonth(weekday)));
            for (int nth : List.of(1, 2, 3, 4, 5)) {
                assertDays(
                        "* * " + day + "#" + nth,
                        first -> first.with(TemporalAdjusters.dayOfWeekInMonth(nth, weekday)));
            }
        }
    }

    private static LocalDate nearestWeekday(LocalDate date) {
        return Stream.of(0, -1, 1, -2, 2)
                .map(date::plusDays)
                .filter(near -> near.getMonth() == date.getMonth()
                        && near.getDayOfWeek().compareTo(DayOfWeek.FRIDAY) <= 0)
                .findFirst()
                .orElseThrow();
    }

    private static void assertDays(String dayFields, UnaryOperator<LocalDate> inMonth) {
        List<Instant> expected = Stream.iterate(LocalDate.of(2090, 1, 1), first -> first.plusMonths(1))
                .limit(40 * 12)
                .flatMap(first ->
                        Stream.ofNullable(inMonth.apply(first)).filter(day -> day.getMonth() == first.getMonth()))
                .map(day -> at(day + "T12:00"))
                .toList();
        assertThat(fires(timetable("0 12 " + dayFields), at("2090-01-01"), expected.size()))
                .as(dayFields)
                .isEqualTo(expected);
    }

    @Test
    void hashedFieldsStayInRangeAndSpreadJobsOut() {
        Set<Instant> firsts = new HashSet<>();
        for (int job = 0; job < 500; job++) {
            List<Instant> fires = fires(
                    Timetables.of(schedule("H/15 H(2-4) H * *").withJobKey("build:" + job), null), at("2027-01-01"), 4);
            assertThat(fires.get(0).atZone(ZoneOffset.UTC)).satisfies(first -> {
                assertThat(first.getMinute()).isLessThan(15);
                assertThat(first.getHour()).isBetween(2, 4);
                assertThat(first.getDayOfMonth()).isLessThan(29);
            });
            assertThat(Duration.between(fires.get(0), fires.get(3))).hasMinutes(45);
            firsts.add(fires.get(0));
        }
        assertThat(firsts).hasSizeGreaterThan(350);
    }

    @Test
    void hashesNeverChangeBetweenReleases() {
        assertThat(timetable("H H * * *").description()).isEqualTo("at 13:18 every day, UTC");
        assertThat(Timetables.of(schedule("1h").withSpread(Duration.ofHours(1)), null)
                        .description())
                .isEqualTo("every hour, delayed by 7 minutes and 49 seconds");
    }

    @Test
    void spreadShiftsEveryFireAlikeAndLosesNone() {
        ScheduleDefinition plain = schedule("every day at 03:59").withWindow("22:00..04:00");
        Set<Long> offsets = new HashSet<>();
        for (int job = 0; job < 50; job++) {
            Timetable spread = Timetables.of(plain.withJobKey("sync:" + job).withSpread(Duration.ofMinutes(10)), null);
            List<Instant> fires = fires(spread, at("2027-01-01"), 2);
            long offset = Duration.between(at("2027-01-01T03:59"), fires.get(0)).toSeconds();
            assertThat(offset).isBetween(0L, 599L);
            assertThat(fires.get(1)).isEqualTo(at("2027-01-02T03:59").plusSeconds(offset));
            offsets.add(offset);
        }
        assertThat(offsets).hasSizeGreaterThan(40);
    }

    @Test
    void boundsIncludeTheirEnds() {
        Timetable bounded =
                Timetables.of(schedule("@daily").withNotBefore(at("2027-03-01")).withNotAfter(at("2027-03-02")), null);
        assertThat(fires(bounded, Instant.MIN, 5)).isEqualTo(times("2027-03-01 2027-03-02"));
        assertThat(bounded.newestFires(Instant.MIN, Instant.MAX, 5)).isEqualTo(times("2027-03-01 2027-03-02"));
        assertThat(bounded.nextSlot(at("2027-03-02"))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"disabled", "once at 2001-01-01T00:00:00Z", "once at 1960-01-01T00:00:00Z", "0 0 0 1 1 ? 2020"})
    void anEndedScheduleIsNoError(String expression) {
        assertThat(timetable(expression).next(at("2027-01-01"))).isEmpty();
        assertThat(timetable(expression).slots(at("2027-01-01"), Instant.MAX)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"every 1 second", "* * * * * *"})
    void decadesOfSecondsAreCountedWithoutBeingWalked(String expression) {
        Timetable timetable =
                Timetables.of(schedule(expression, "Europe/Vienna").withWindow("09:00..17:00"), null);
        Instant after = at("2027-01-01");
        Instant until = at("2127-01-01");
        assertThat(timetable.slots(after, until))
                .contains(new Timetable.Span(
                        after.plusSeconds(1),
                        until,
                        Duration.between(after, until).toSeconds()));
        assertThat(timetable.newestFires(after, until, 2)).isEqualTo(times("2126-12-31T15:59:58 2126-12-31T15:59:59"));
    }

    @Test
    void aProgramsOwnScheduleBecomesATimetable() {
        Timetable own = Timetables.of(after -> Optional.of(after.plusSeconds(420)));
        assertThat(own.newestFires(at("2027-01-01"), at("2027-01-01T00:21"), 2))
                .isEqualTo(times("2027-01-01T00:14 2027-01-01T00:21"));
        assertThat(own.slots(at("2027-01-01"), at("2027-01-01T00:22")))
                .contains(new Timetable.Span(at("2027-01-01T00:07"), at("2027-01-01T00:21"), 3));
        assertThatThrownBy(() -> Timetables.of(Optional::of).next(Instant.EPOCH))
                .hasMessageContaining("a later time");
    }

    @Test
    void everyCommonScheduleFiresWithoutWarning() throws IllegalAccessException {
        for (var constant : CommonSchedules.class.getFields()) {
            String expression = (String) constant.get(null);
            assertThat(timetable(expression).next(at("2027-01-01"))).isPresent();
            assertThat(Timetables.warnings(schedule(expression))).isEmpty();
        }
    }
}
