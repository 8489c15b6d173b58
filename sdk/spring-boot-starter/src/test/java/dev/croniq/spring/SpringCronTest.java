package dev.croniq.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.croniqfile.ScheduleLine;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.schedule.ScheduleException;
import dev.croniq.schedule.Timetable;
import dev.croniq.schedule.Timetables;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.scheduling.support.CronExpression;

class SpringCronTest {
    private static final List<String> DAYS = List.of("SUN", "mon", "TUE", "WED", "Thu", "FRI", "SAT", "SUN");
    private static final List<String> MONTHS =
            List.of("", "JAN", "FEB", "mar", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC");
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    private final Random random = new Random(22);

    @Test
    void seededExpressionsFireWhenSpringWould() {
        int compared = 0;
        Map<String, String> differences = new TreeMap<>();
        for (int i = 0; i < Integer.getInteger("seeds", 4000); i++) {
            String cron = String.join(
                    " ",
                    field(0, 59, null),
                    field(0, 59, null),
                    field(0, 23, null),
                    dates(),
                    field(1, 12, MONTHS),
                    weekdays());
            ZonedDateTime from = ZonedDateTime.of(
                            2027, 1, 1, 0, 0, 0, 0, ZoneId.of(i % 2 == 0 ? "UTC" : "Asia/Kolkata"))
                    .plusSeconds(random.nextInt(100_000_000));
            List<Instant> springs = CronExpression.isValidExpression(cron) ? springs(cron, from, 8) : List.of();
            if (springs.size() == 8) {
                compared++;
                if (!springs.equals(ours(cron, from, 8))) {
                    differences.put(cron, from + ": " + springs + " but " + ours(cron, from, 8));
                }
            }
        }

        assertThat(differences).isEmpty();
        assertThat(compared).isGreaterThan(3000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0 0 * * * *",
                "0 0/20 * * * *",
                "0 0 0/2 * * *",
                "0 30 0-23 * * ?",
                "0 0 9 * * *",
                "@hourly",
                "@daily"
            })
    void theyAgreeThroughChangesOfTheClock(String cron) {
        for (String day : List.of("2027-03-27", "2027-10-30")) {
            ZonedDateTime from = LocalDate.parse(day).atTime(22, 0).atZone(BERLIN);
            assertThat(ours(cron, from, 24)).isEqualTo(springs(cron, from, 24));
        }
    }

    @Test
    void aTimeThatTheClockSkipsOrRepeatsFiresOnceWhereSpringLosesOrDoublesIt() {
        Map<String, Integer> springsFires = Map.of("2027-03-28", 0, "2027-10-31", 2);
        springsFires.forEach((day, count) -> {
            ZonedDateTime from = LocalDate.parse(day).atStartOfDay(BERLIN);
            Instant end = from.plusDays(1).toInstant();
            assertThat(springs("0 30 2 * * *", from, 3))
                    .filteredOn(end::isAfter)
                    .hasSize(count);
            assertThat(ours("0 30 2 * * *", from, 3)).filteredOn(end::isAfter).hasSize(1);
        });
    }

    @Test
    void theWeekdayNearestALastSundayIsAFridayWhereSpringLosesTheMonth() {
        ZonedDateTime from = ZonedDateTime.parse("2028-12-01T00:00:00Z[UTC]");
        assertThat(springs("0 0 0 31W * *", from, 1)).containsExactly(Instant.parse("2029-01-31T00:00:00Z"));
        assertThat(ours("0 0 0 31W * *", from, 1)).containsExactly(Instant.parse("2028-12-29T00:00:00Z"));
    }

    @Test
    void otherSchedulesAndOptionsStay() {
        assertThat(Stream.of(
                        "every day at 02:00",
                        "*/5 * * * *",
                        "fixed_delay 30s",
                        "5m",
                        "0 2 * * * { spread 5m }",
                        "0 0 2 * * ? 2031"))
                .allSatisfy(text -> assertThat(SpringCron.translate(text)).isEqualTo(text));
        assertThat(definition("0 0 9 13 * 5 { timezone Asia/Tokyo }", BERLIN))
                .returns("0 0 9 13 * FRI", ScheduleDefinition::expression)
                .returns(true, ScheduleDefinition::daysBoth)
                .returns("Asia/Tokyo", schedule -> schedule.timezone().toString());
        assertThatThrownBy(() -> SpringCron.translate("0 0 25 * * *")).hasMessageContaining("HourOfDay");
    }

    private static List<Instant> springs(String cron, ZonedDateTime from, int count) {
        CronExpression expression = CronExpression.parse(cron);
        return Stream.iterate(expression.next(from), Objects::nonNull, expression::next)
                .limit(count)
                .map(ZonedDateTime::toInstant)
                .toList();
    }

    private static List<Instant> ours(String cron, ZonedDateTime from, int count) {
        try {
            Timetable times = Timetables.of(definition(cron, from.getZone()), null);
            return Stream.iterate(times.next(from.toInstant()), Optional::isPresent, last -> times.next(last.get()))
                    .limit(count)
                    .map(Optional::get)
                    .toList();
        } catch (ScheduleException e) {
            throw new AssertionError(cron, e);
        }
    }

    private static ScheduleDefinition definition(String cron, ZoneId zone) {
        return ScheduleLine.parse(
                        SpringCron.translate(cron),
                        ScheduleDefinition.of("id", "a:b", "").withTimezone(zone))
                .definition();
    }

    private String dates() {
        return switch (random.nextInt(14)) {
            case 0 -> "L";
            case 1 -> "L-" + random.nextInt(1, 28);
            case 2 -> "LW";
            case 3 -> random.nextInt(1, 28) + "W";
            case 4 -> random.nextInt(1, 28) + ",L";
            case 5, 6, 7 -> "?";
            default -> field(1, 31, null);
        };
    }

    private String weekdays() {
        return switch (random.nextInt(10)) {
            case 0 -> value(random.nextInt(8), DAYS) + "L";
            case 1 -> value(random.nextInt(8), DAYS) + "#" + random.nextInt(1, 6);
            case 2 -> "MON#1," + value(random.nextInt(8), DAYS);
            case 3, 4 -> "?";
            default -> field(0, 7, DAYS);
        };
    }

    private String field(int lowest, int highest, List<String> names) {
        int from = random.nextInt(lowest, highest + 1);
        String first = value(from, names);
        String range = first + "-" + value(random.nextInt(from, highest + 1), names);
        String step = "/" + random.nextInt(1, highest + 4);
        return switch (random.nextInt(10)) {
            case 0, 1, 2 -> "*";
            case 3 -> "*" + step;
            case 4 -> first + step;
            case 5 -> range;
            case 6 -> range + step;
            case 7 -> first + "," + field(lowest, highest, names);
            default -> first;
        };
    }

    private String value(int number, List<String> names) {
        return names != null && random.nextBoolean() ? names.get(number) : String.valueOf(number);
    }
}
