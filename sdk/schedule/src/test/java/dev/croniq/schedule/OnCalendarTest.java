package dev.croniq.schedule;

import static dev.croniq.schedule.Examples.assertFires;
import static dev.croniq.schedule.Examples.at;
import static dev.croniq.schedule.Examples.fires;
import static dev.croniq.schedule.Examples.pick;
import static dev.croniq.schedule.Examples.schedule;
import static dev.croniq.schedule.Examples.timetable;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OnCalendarTest {
    private static final Pattern ELAPSE = Pattern.compile("(?:elapse|#\\d+): \\w+ (\\S+) (\\S+) UTC");
    private static final int FIRES = 8;

    @Test
    void firesWhenSystemdDoes() throws IOException {
        Random random = new Random(Long.getLong("seed", 23));
        SoftAssertions softly = new SoftAssertions();
        for (int round = 0; round < Integer.getInteger("rounds", 6); round++) {
            Instant after = at("2027-01-01").plusSeconds(random.nextInt(3 * 365 * 86_400));
            List<String> events =
                    Stream.generate(() -> event(random)).limit(100).toList();
            List<List<Instant>> expected = systemd(events, after);
            for (int i = 0; i < events.size(); i++) {
                softly.assertThat(ours(events.get(i), after))
                        .as("%s after %s", events.get(i), after)
                        .isEqualTo(expected.get(i));
            }
        }
        softly.assertAll();
    }

    @Test
    void differsFromSystemdAtClockChangesAsTheManualSays() throws IOException {
        String fixed = "02:30 Europe/Vienna";
        assertThat(ours(fixed, at("2027-03-28"))).startsWith(at("2027-03-28T01:00"), at("2027-03-29T00:30"));
        assertThat(systemd(List.of(fixed), at("2027-03-28")).get(0)).startsWith(at("2027-03-29T00:30"));
        assertThat(ours(fixed, at("2027-10-30")))
                .isEqualTo(systemd(List.of(fixed), at("2027-10-30")).get(0));

        String hourly = "*:30 Europe/Vienna";
        assertThat(ours(hourly, at("2027-03-28")))
                .isEqualTo(systemd(List.of(hourly), at("2027-03-28")).get(0));
        assertThat(ours(hourly, at("2027-10-30T23:00"))).contains(at("2027-10-31T00:30"), at("2027-10-31T01:30"));
        assertThat(systemd(List.of(hourly), at("2027-10-30T23:00")).get(0))
                .contains(at("2027-10-31T00:30"))
                .doesNotContain(at("2027-10-31T01:30"));
    }

    @Test
    void theKeywordIsOptionalAndTheTextsZoneWins() {
        assertFires(
                Timetables.of(schedule("Mon..Fri *-*-* 09:00", "Asia/Tokyo"), null), "2027-01-02", "2027-01-04T00:00");
        assertFires(
                Timetables.of(schedule("oncalendar \"daily UTC\"", "Asia/Tokyo"), null), "2027-01-02", "2027-01-03");
    }

    @Test
    void partsOfASecondAreDroppedWithAWarning() {
        String event = "oncalendar 05:40:23.42/17.3";
        assertFires(timetable(event), "2027-01-02", "2027-01-02T05:40:23 2027-01-02T05:40:40 2027-01-02T05:40:58");
        assertThat(Timetables.warnings(schedule(event)))
                .singleElement()
                .asString()
                .contains("parts of a second");
        assertThat(Timetables.warnings(schedule("oncalendar 1..5:00:00.0"))).isEmpty();
        assertThat(timetable("oncalendar *:*:0/0.000001").description()).isEqualTo("every second");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Mon..Fri *-*-* 09:00      | at 09:00 on weekdays, UTC
            Mon *-05~07/1 Asia/Tokyo  | at 00:00 on the last 7 days of May, but only on Mondays, Asia/Tokyo time
            *-*~1,3 6:00              | at 06:00 on the last and 3rd to last day of every month, UTC
            *:0/15                    | every 15 minutes
            """)
    void isDescribed(String event, String description) {
        assertThat(timetable("oncalendar " + event).description()).isEqualTo(description);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *-02-30          | can never fire
            Tue 2027-01-04   | can never fire
            *:*/5            | never */2
            *:30/45          | would not repeat
            *:0/0            | above zero
            25:00            | takes 0 to 23
            *-*~29           | takes 1 to 28
            Sat..Mon         | runs backwards
            dialy            | is not a weekday
            9:00 Europe/Viena | did you mean Europe/Vienna
            9:00 *-*-*       | is not a systemd calendar event
            """)
    void isRefusedWithTheCause(String event, String cause) {
        assertThatThrownBy(() -> timetable("oncalendar " + event))
                .isInstanceOf(ScheduleException.class)
                .hasMessageContaining(cause);
    }

    private static List<Instant> ours(String event, Instant after) {
        try {
            return fires(timetable("oncalendar \"" + event + "\""), after, FIRES);
        } catch (ScheduleException e) {
            assertThat(e).hasMessageContaining("can never fire");
            return List.of();
        }
    }

    private static List<List<Instant>> systemd(List<String> events, Instant after) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "systemd-analyze", "calendar", "--iterations=" + FIRES, "--base-time=@" + after.getEpochSecond()));
        command.addAll(events);
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("TZ", "UTC");
        String output = new String(builder.start().getInputStream().readAllBytes(), UTF_8);
        assertThat(output.lines().filter(line -> line.startsWith("Failed"))).isEmpty();
        return Stream.of(output.split("Normalized form", -1))
                .skip(1)
                .map(block -> ELAPSE.matcher(block)
                        .results()
                        .map(time -> at(time.group(1) + "T" + time.group(2)))
                        .toList())
                .toList();
    }

    /** Its zone has no clock changes, which have a test of their own. */
    private static String event(Random random) {
        String zone = pick(random, "", "", " UTC", " Asia/Kathmandu", " Asia/Tokyo", " Pacific/Honolulu");
        if (random.nextInt(12) == 0) {
            return pick(
                            random,
                            "minutely",
                            "hourly",
                            "Daily",
                            "weekly",
                            "monthly",
                            "quarterly",
                            "semiannually",
                            "yearly",
                            "annually",
                            "@1950000000",
                            "Wed,")
                    + zone;
        }
        String weekdays = pick(random, "", "", "", "Mon ", "sat,Sunday ", "Mon..Fri ", "Tue-Thu,Sun ", "Fri..Sun, ");
        String year = pick(random, "", "*-", "*-", list(random, 2027, 2040) + "-", "28..35-");
        String day = random.nextInt(4) > 0 ? "-" + list(random, 1, 31) : "~" + fromEnd(random);
        String date = random.nextInt(4) == 0 ? "" : year + list(random, 1, 12) + day + " ";
        String time = list(random, 0, 23) + ":" + list(random, 0, 59) + pick(random, "", "", ":" + list(random, 0, 59));
        return (weekdays + date + (date.isEmpty() || random.nextInt(5) > 0 ? time : "")).strip() + zone;
    }

    private static String fromEnd(Random random) {
        int day = 2 + random.nextInt(20);
        return pick(
                random,
                "1",
                "" + day,
                day + "/" + (1 + random.nextInt(day - 1)),
                "1.." + day,
                "2.." + (day + 3) + "/3",
                "1," + day);
    }

    private static String list(Random random, int lowest, int highest) {
        if (random.nextInt(3) == 0) {
            return "*";
        }
        return Stream.generate(() -> {
                    int first = lowest + random.nextInt(highest - lowest);
                    int last = first + 1 + random.nextInt(highest - first);
                    int step = 1 + random.nextInt(last - first);
                    return pick(
                            random,
                            "" + first,
                            "0" + last,
                            first + ".." + last,
                            first + "/" + step,
                            first + ".." + last + "/" + step);
                })
                .limit(1 + random.nextInt(2))
                .collect(Collectors.joining(","));
    }
}
