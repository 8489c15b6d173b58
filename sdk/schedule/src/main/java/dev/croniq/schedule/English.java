package dev.croniq.schedule;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The phrases that descriptions are made of. */
final class English {
    static final List<String> WEEKDAYS =
            List.of("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday");
    static final List<String> MONTHS = Stream.of(Month.values())
            .map(month -> month.name().charAt(0) + month.name().substring(1).toLowerCase(Locale.ROOT))
            .toList();

    private English() {}

    static String and(List<String> items) {
        int last = items.size() - 1;
        return last <= 0
                ? String.join("", items)
                : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
    }

    /** Names ascending numbers, with three or more in a row as "3 to 7". */
    static List<String> runs(IntStream ascending, IntFunction<String> name) {
        int[] numbers = ascending.toArray();
        List<String> runs = new ArrayList<>();
        int first = 0;
        while (first < numbers.length) {
            int last = first;
            while (last + 1 < numbers.length && numbers[last + 1] == numbers[last] + 1) {
                last++;
            }
            boolean run = last - first >= 2;
            runs.add(name.apply(numbers[first]) + (run ? " to " + name.apply(numbers[last]) : ""));
            first = run ? last + 1 : first + 1;
        }
        return runs;
    }

    static List<String> weekdays(long set) {
        if (set == Vocabulary.WEEKDAYS || set == Vocabulary.WEEKEND) {
            return List.of(set == Vocabulary.WEEKDAYS ? "weekdays" : "weekends");
        }
        return IntStream.rangeClosed(1, 7)
                .filter(day -> Bits.has(set, day % 7))
                .mapToObj(day -> weekday(day % 7) + "s")
                .toList();
    }

    static String weekday(int fromSunday) {
        return WEEKDAYS.get(fromSunday);
    }

    static String month(int number) {
        return MONTHS.get(number - 1);
    }

    static String ordinal(int number) {
        int digit = number / 10 % 10 == 1 ? 0 : number % 10;
        return number + (digit == 1 ? "st" : digit == 2 ? "nd" : digit == 3 ? "rd" : "th");
    }

    static String every(int step, String unit) {
        return "every " + (step == 1 ? unit : step + " " + unit + "s");
    }

    static String every(long seconds) {
        String length = duration(seconds);
        return "every " + (length.matches("1 \\w+") ? length.substring(2) : length);
    }

    /** Such as "week". */
    static String unit(ChronoUnit unit) {
        return unit.name().substring(0, unit.name().length() - 1).toLowerCase(Locale.ROOT);
    }

    /** A negative place counts from the end. */
    static String place(int place) {
        return place > 0 ? ordinal(place) : place == -1 ? "last" : ordinal(-place) + " to last";
    }

    static String date(LocalDate date) {
        return weekday(Days.weekday(date)) + " " + date;
    }

    static String reading(LocalDateTime reading) {
        return date(reading.toLocalDate()) + " " + time(reading.toLocalTime().toSecondOfDay());
    }

    static String time(int secondOfDay) {
        String minute = String.format(Locale.ROOT, "%02d:%02d", secondOfDay / 3600, secondOfDay / 60 % 60);
        return secondOfDay % 60 == 0 ? minute : String.format(Locale.ROOT, "%s:%02d", minute, secondOfDay % 60);
    }

    static String instant(Instant at) {
        return DateTimeFormatter.ISO_INSTANT.format(at).replace('T', ' ').replaceFirst("(:00)?Z", " UTC");
    }

    static String duration(long seconds) {
        long[] amounts = {seconds / Times.DAY, seconds / 3600 % 24, seconds / 60 % 60, seconds % 60};
        List<String> units = List.of("day", "hour", "minute", "second");
        return and(IntStream.range(0, amounts.length)
                .filter(unit -> amounts[unit] > 0)
                .mapToObj(unit -> amounts[unit] + " " + units.get(unit) + (amounts[unit] == 1 ? "" : "s"))
                .toList());
    }
}
