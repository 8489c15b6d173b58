package dev.croniq.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

final class Examples {
    static final List<ZoneId> ZONES = Stream.of(
                    "UTC",
                    "Europe/Vienna",
                    "Europe/Dublin",
                    "America/New_York",
                    "America/Santiago",
                    "America/Havana",
                    "America/Nuuk",
                    "America/St_Johns",
                    "Australia/Lord_Howe",
                    "Pacific/Chatham",
                    "Pacific/Apia",
                    "Antarctica/Troll",
                    "Africa/Casablanca",
                    "Asia/Kathmandu",
                    "Asia/Beirut")
            .map(ZoneId::of)
            .toList();

    private Examples() {}

    static ScheduleDefinition schedule(String expression) {
        return ScheduleDefinition.of("id", "shop:restock", expression);
    }

    static ScheduleDefinition schedule(String expression, String zone) {
        return schedule(expression).withTimezone(ZoneId.of(zone));
    }

    static Timetable timetable(String expression) {
        return Timetables.of(schedule(expression), null);
    }

    static Calendar calendar(String rules) {
        return calendar(rules, ZoneOffset.UTC);
    }

    static Calendar calendar(String rules, ZoneId zone) {
        return Calendar.of(new CalendarDefinition("id", "office", zone, rules));
    }

    /** A date, or a date and time, in UTC. */
    static Instant at(String text) {
        return OffsetDateTime.parse(text + (text.contains("T") ? "Z" : "T00:00Z"))
                .toInstant();
    }

    static List<Instant> times(String texts) {
        return Vocabulary.split(texts).stream().map(Examples::at).toList();
    }

    static List<Instant> fires(Schedule schedule, Instant after, int count) {
        return Stream.iterate(schedule.next(after), Optional::isPresent, fire -> fire.flatMap(schedule::next))
                .limit(count)
                .map(Optional::orElseThrow)
                .toList();
    }

    static List<Instant> fires(Schedule schedule, Instant after, Instant until) {
        return Stream.iterate(
                        schedule.next(after),
                        fire -> fire.isPresent() && !fire.get().isAfter(until),
                        fire -> fire.flatMap(schedule::next))
                .map(Optional::orElseThrow)
                .toList();
    }

    static void assertFires(Schedule schedule, String after, String expected) {
        assertThat(fires(schedule, at(after), times(expected).size())).isEqualTo(times(expected));
    }

    /** A time up to two days before a clock change between 2009 and 2045, if the zone has one. */
    static Instant nearClockChange(Random random, ZoneId zone) {
        Instant start = at("2009-01-01").plus(Duration.ofDays(random.nextInt(36 * 365)));
        var change = zone.getRules().nextTransition(start);
        return (change == null ? start : change.getInstant()).minusSeconds(random.nextInt(2 * 86_400));
    }

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    static String pick(Random random, String... choices) {
        return pick(random, List.of(choices));
    }
}
