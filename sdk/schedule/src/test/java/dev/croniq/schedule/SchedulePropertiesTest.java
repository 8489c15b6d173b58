package dev.croniq.schedule;

import static dev.croniq.schedule.Examples.ZONES;
import static dev.croniq.schedule.Examples.at;
import static dev.croniq.schedule.Examples.calendar;
import static dev.croniq.schedule.Examples.fires;
import static dev.croniq.schedule.Examples.nearClockChange;
import static dev.croniq.schedule.Examples.pick;
import static dev.croniq.schedule.Examples.schedule;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.ScheduleDefinition.IfClosed;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SchedulePropertiesTest {
    private static final Duration SCAN = Duration.ofDays(4);

    private final Random random = new Random(20_270_102);

    /** A random field, with the values that it stands for. */
    record Field(String text, Set<Integer> values) {
        boolean starred() {
            return text.startsWith("*");
        }
    }

    /** A five-field expression, run as Debian's cron would: by looking at the clock each minute. */
    record Crontab(Field minute, Field hour, Field date, Field weekday) {
        String text() {
            return String.join(" ", minute.text(), hour.text(), date.text(), "*", weekday.text());
        }

        List<Instant> scan(ZoneId zone, Instant after, boolean bothDays) {
            List<Instant> fires = new ArrayList<>();
            Instant now = after.truncatedTo(ChronoUnit.MINUTES).minus(Duration.ofHours(3));
            LocalDateTime handled = LocalDateTime.ofInstant(now, zone);
            for (; !now.isAfter(after.plus(SCAN)); now = now.plusSeconds(60)) {
                LocalDateTime clock = LocalDateTime.ofInstant(now, zone);
                boolean due = false;
                while (handled.isBefore(clock)) {
                    handled = handled.plusMinutes(1);
                    due |= matches(handled, bothDays);
                }
                if (now.isAfter(after) && ((minute.starred() || hour.starred()) ? matches(clock, bothDays) : due)) {
                    fires.add(now);
                }
            }
            return fires;
        }

        private boolean matches(LocalDateTime clock, boolean bothDays) {
            boolean byDate = date.values().contains(clock.getDayOfMonth());
            boolean byWeekday = weekday.values().contains(clock.getDayOfWeek().getValue() % 7);
            return minute.values().contains(clock.getMinute())
                    && hour.values().contains(clock.getHour())
                    && (bothDays ? byDate && byWeekday : byDate || byWeekday);
        }
    }

    private Field field(int lowest, int highest, int likelyBelow, int starsInTen) {
        int from = random.nextInt(lowest, likelyBelow);
        int to = random.nextInt(from, highest + 1);
        int step = pick(random, List.of(2, 3, 5, 7, 10, 15, 30));
        return switch (random.nextInt(10) < starsInTen ? 0 : 1 + random.nextInt(5)) {
            case 0 -> new Field("*", values(lowest, highest, 1));
            case 1 -> new Field("*/" + step, values(lowest, highest, step));
            case 2 -> new Field(from + "-" + to + "/" + step, values(from, to, step));
            case 3 -> new Field(from + "," + to, new HashSet<>(List.of(from, to)));
            default -> new Field(String.valueOf(from), Set.of(from));
        };
    }

    private static Set<Integer> values(int from, int to, int step) {
        return Stream.iterate(from, value -> value <= to, value -> value + step).collect(Collectors.toSet());
    }

    private Crontab crontab() {
        return new Crontab(
                field(0, 59, 60, 1),
                field(0, 23, pick(random, List.of(4, 24)), 3),
                field(1, 31, 29, 7),
                field(0, 6, 7, 6));
    }

    @Test
    void firesAgreeWithAScanOfTheClock() {
        for (int round = 0; round < 800; round++) {
            Crontab crontab = crontab();
            ZoneId zone = pick(random, ZONES);
            Instant after = nearClockChange(random, zone);
            boolean both = crontab.date().text().equals("*")
                    || crontab.weekday().text().equals("*");
            Timetable timetable = Timetables.of(schedule(crontab.text()).withTimezone(zone), null);
            assertThat(fires(timetable, after, after.plus(SCAN)))
                    .as("%s in %s after %s", crontab.text(), zone, after)
                    .isEqualTo(crontab.scan(zone, after, both));
        }
    }

    @Test
    void conversionKeepsTheFireTimesOfLinuxCron() {
        for (int round = 0; round < 800; round++) {
            Crontab crontab = crontab();
            ZoneId zone = pick(random, ZONES);
            Instant after = nearClockChange(random, zone);
            CronConversion converted = CronConversion.convert(crontab.text());
            Timetable timetable = Timetables.of(
                    schedule(converted.expression())
                            .withDaysBoth(converted.daysBoth())
                            .withTimezone(zone),
                    null);
            assertThat(fires(timetable, after, after.plus(SCAN)))
                    .as("%s as %s in %s after %s", crontab.text(), converted, zone, after)
                    .isEqualTo(crontab.scan(
                            zone,
                            after,
                            crontab.date().starred() || crontab.weekday().starred()));
        }
    }

    @Test
    void movedFiresAgreeWithMovingEachOneByHand() {
        for (int round = 0; round < 400; round++) {
            ZoneId zone = pick(random, ZONES);
            ZoneId calendarZone = random.nextBoolean() ? zone : pick(random, ZONES);
            int direction = random.nextBoolean() ? 1 : -1;
            String expression =
                    "10 5-22/" + random.nextInt(1, 9) + " * * " + random.nextInt(7) + "," + random.nextInt(7);
            ScheduleDefinition definition = schedule(expression).withTimezone(zone);
            Instant after = nearClockChange(random, pick(random, List.of(zone, calendarZone)));
            Instant until = after.plus(SCAN);
            Set<Instant> expected = new TreeSet<>();
            for (Instant fire : fires(Timetables.of(definition, null), after.minus(SCAN), until.plus(SCAN))) {
                ZonedDateTime moved = fire.atZone(zone);
                while (moved.withZoneSameInstant(calendarZone).getDayOfWeek().compareTo(DayOfWeek.FRIDAY) > 0) {
                    moved = moved.plusDays(direction);
                }
                expected.add(moved.toInstant());
            }
            expected.removeIf(fire -> !fire.isAfter(after) || fire.isAfter(until));
            Timetable timetable = Timetables.of(
                    definition.withIfClosed(direction > 0 ? IfClosed.NEXT : IfClosed.PREVIOUS),
                    calendar("include weekly weekday", calendarZone));
            assertThat(fires(timetable, after, until))
                    .as("%s in %s, by %s in %s, after %s", expression, zone, direction, calendarZone, after)
                    .isEqualTo(List.copyOf(expected));
        }
    }

    @Test
    void rangesAgreeWithWalkingTheSlots() {
        int compared = 0;
        for (int round = 0; round < 600; round++) {
            ZoneId zone = pick(random, ZONES);
            Instant after = nearClockChange(random, zone).plusMillis(random.nextInt(1000));
            Instant until = after.plusSeconds(random.nextLong(SCAN.toSeconds()));
            ScheduleDefinition definition = schedule(
                            pick(random, crontab().text(), "5,50 " + crontab().text(), random.nextInt(5, 900) + "m"))
                    .withTimezone(zone)
                    .withIfClosed(pick(random, List.of(IfClosed.values())))
                    .withWindow(random.nextBoolean() ? null : pick(random, "22:00..02:30", "01:30..17:00"))
                    .withSpread(random.nextBoolean() ? null : Duration.ofHours(2))
                    .withNotBefore(random.nextBoolean() ? null : after.plusSeconds(random.nextInt(86_400)))
                    .withNotAfter(random.nextBoolean() ? null : until.plusSeconds(random.nextInt(86_400)));
            String rules =
                    pick(random, "", "exclude weekly sun mon", "exclude monthly 25..31; exclude window 2:15..9:00");
            ZoneId calendarZone = pick(random, List.of(zone, ZoneOffset.UTC));
            Optional<Timetable> timetable =
                    unlessRefused(() -> Timetables.of(definition, calendar(rules, calendarZone)));
            if (timetable.isPresent()) {
                compareRanges(timetable.get(), after, until);
                compared++;
            }
        }
        assertThat(compared).isGreaterThan(400);
    }

    private void compareRanges(Timetable timetable, Instant after, Instant until) {
        String what = timetable.description() + " from " + after + " to " + until;
        List<Timetable.Slot> slots = Stream.iterate(
                        timetable.nextSlot(after),
                        slot -> slot.isPresent() && !slot.get().at().isAfter(until),
                        slot -> timetable.nextSlot(slot.orElseThrow().at()))
                .map(Optional::orElseThrow)
                .toList();
        List<Instant> open = slots.stream()
                .filter(slot -> slot.closedBy() == null)
                .map(Timetable.Slot::at)
                .toList();
        int limit = random.nextInt(20);
        assertThat(fires(timetable, after, until)).as(what).isEqualTo(open);
        assertThat(timetable.newestFires(after, until, limit))
                .as(what)
                .isEqualTo(open.subList(Math.max(0, open.size() - limit), open.size()));
        assertThat(timetable.slots(after, until))
                .as(what)
                .isEqualTo(slots.stream()
                        .findFirst()
                        .map(first -> new Timetable.Span(
                                first.at(), slots.get(slots.size() - 1).at(), slots.size())));
    }

    @Test
    void mangledSchedulesAreReadOrRefusedAndNextIsAlwaysLater() {
        int read = 0;
        for (int round = 0; round < 20_000; round++) {
            String text = mangled(pick(
                    random,
                    "*/5 1-3 1,L JAN MON#2",
                    "0 H(1-5)/2 ? 15W * FRIL 2030",
                    "@every 1.5h30m",
                    "90m",
                    "cron \"TZ=Europe/Oslo 0 0 L-2 * ?\"",
                    "every Mon..Fri at 5:45",
                    "once at 2031-05-04T06:30:00Z",
                    "every 1st last business day of month at 06:00",
                    "* * * * *"));
            unlessRefused(() -> CronConversion.convert(text));
            unlessRefused(() -> Timetables.warnings(schedule(text)));
            Optional<Timetable> timetable =
                    unlessRefused(() -> Timetables.of(schedule(text).withTimezone(pick(random, ZONES)), null));
            if (timetable.isPresent()) {
                Instant after = pick(
                        random,
                        List.of(
                                Instant.MIN,
                                Instant.MAX,
                                at("9999-12-31"),
                                Instant.ofEpochMilli(random.nextLong(1L << 42))));
                assertThat(timetable.get().next(after).stream()).as(text).allMatch(after::isBefore);
                assertThat(timetable.get().description()).as(text).isNotBlank().doesNotContain("  ", "null");
                read++;
            }
        }
        assertThat(read).isGreaterThan(500);
    }

    @Test
    void mangledRulesAreReadOrRefused() {
        long read = Stream.generate(() -> mangled(pick(
                        random,
                        "include weekly Mon..Fri; exclude monthly 1..5",
                        "exclude holidays US NY",
                        "exclude annual 12-24..01-02 2027-02-03..2027-04-05",
                        "include window 09:00..17:00")))
                .limit(3000)
                .filter(rules -> unlessRefused(() -> Timetables.of(schedule("1h"), calendar(rules)))
                        .isPresent())
                .count();
        assertThat(read).isBetween(30L, 2900L);
    }

    private String mangled(String text) {
        StringBuilder mangled = new StringBuilder(text);
        for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
            int start = random.nextInt(mangled.length() + 1);
            mangled.replace(
                    start,
                    start + random.nextInt(3),
                    pick(
                            random,
                            "",
                            " ",
                            ",",
                            "-",
                            "/",
                            "*",
                            "?",
                            "#",
                            "L",
                            "W",
                            "H",
                            "..",
                            "\"",
                            "0",
                            "7",
                            "31",
                            "999999999",
                            "99999999999999999999",
                            "é",
                            "İ",
                            "٣",
                            "\0",
                            "\n",
                            "$",
                            "\\",
                            "%s",
                            " at ",
                            "@"));
        }
        return mangled.toString();
    }

    private static <T> Optional<T> unlessRefused(Supplier<T> reading) {
        try {
            return Optional.of(reading.get());
        } catch (ScheduleException refusal) {
            return Optional.empty();
        }
    }
}
