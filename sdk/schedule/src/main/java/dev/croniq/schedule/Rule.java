package dev.croniq.schedule;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** One {@code include} or {@code exclude} line of a calendar. */
record Rule(String text, boolean include, Selection selection) {
    private static final String KINDS = "weekly, monthly, annual, dated, window, holidays, event or ics";

    interface Selection {
        /** The selected days of a month, as {@link Bits} from 1. */
        long inMonth(LocalDate first);
    }

    record Weekly(long weekdays) implements Selection {
        @Override
        public long inMonth(LocalDate first) {
            return Days.onWeekdays(weekdays, first);
        }
    }

    /** Selects times, and no day as a whole. */
    record Hours(Window window, BitSet closedMinutes) implements Selection {
        @Override
        public long inMonth(LocalDate first) {
            return 0;
        }
    }

    static Rule parse(List<String> words) {
        String text = String.join(" ", words);
        boolean include = !words.isEmpty() && words.get(0).equalsIgnoreCase("include");
        if (words.size() < 3 || !(include || words.get(0).equalsIgnoreCase("exclude"))) {
            throw ScheduleException.rules(Vocabulary.quote(text) + " is not a rule; write include or exclude, then "
                    + KINDS + ", then its values, such as 'include weekly Mon..Fri'");
        }
        List<String> values = words.subList(2, words.size());
        Selection selection = switch (words.get(1).toLowerCase(Locale.ROOT)) {
            case "weekly" -> weekly(values);
            case "monthly" -> monthly(values);
            case "annual", "yearly", "dated" -> dates(values);
            case "holidays" -> new Holidays(values);
            case "ics" ->
                throw ScheduleException.rules(
                        "only a Croniqfile can name a calendar file; send both with 'croniq apply',"
                                + " or write its events as 'event' rules, which 'croniq compile' prints");
            case "window" -> hours(String.join(" ", values), include);
            default ->
                throw ScheduleException.rules(
                        Vocabulary.quote(words.get(1)) + " is not a kind of rule; write " + KINDS);
        };
        return new Rule(text, include, selection);
    }

    private static Selection weekly(List<String> words) {
        String expected = "a day of the week; write mon, Tue..Fri, weekday or weekend";
        return new Weekly(Vocabulary.union(words, Vocabulary::weekdays, expected, ScheduleException::rules));
    }

    private static Selection monthly(List<String> words) {
        String expected = "a day of the month; write 1 to 31, or a range such as 1..5";
        long days = Vocabulary.union(
                words, word -> Vocabulary.range(word, Vocabulary::number, 1, 31), expected, ScheduleException::rules);
        return first -> days;
    }

    private static Selection hours(String text, boolean include) {
        Window window = Window.read(text, ScheduleException::rules);
        BitSet closed = window.minutes();
        if (include) {
            closed.flip(0, Window.MINUTES);
        }
        return new Hours(window, closed);
    }

    private static Selection dates(List<String> words) {
        Map<YearMonth, Long> byMonth = new HashMap<>();
        for (String word : words) {
            int dots = word.indexOf("..");
            LocalDate from = date(dots < 0 ? word : word.substring(0, dots));
            LocalDate to = dots < 0 ? from : date(word.substring(dots + 2));
            if (from.getYear() == 0 && to.getYear() == 0 && to.isBefore(from)) {
                addRange(from, LocalDate.of(0, 12, 31), byMonth);
                addRange(LocalDate.of(0, 1, 1), to, byMonth);
            } else if (to.isBefore(from) || to.isAfter(from.plusYears(10))) {
                throw ScheduleException.rules(Vocabulary.quote(word) + " is not a range of dates; write 12-24..01-02,"
                        + " or two full dates in order and at most ten years apart");
            } else {
                addRange(from, to, byMonth);
            }
        }
        return first -> byMonth.getOrDefault(YearMonth.of(0, first.getMonth()), 0L)
                | byMonth.getOrDefault(YearMonth.from(first), 0L);
    }

    private static void addRange(LocalDate from, LocalDate to, Map<YearMonth, Long> byMonth) {
        LocalDate lastMonth = to.withDayOfMonth(1);
        for (LocalDate day = from; !day.isAfter(to); day = day.withDayOfMonth(1).plusMonths(1)) {
            long days = Bits.range(day.getDayOfMonth(), day.isBefore(lastMonth) ? 31 : to.getDayOfMonth());
            byMonth.merge(YearMonth.from(day), days, (some, more) -> some | more);
        }
    }

    /** A date without a year is put in the year 0, a leap year. */
    private static LocalDate date(String word) {
        int[] parts =
                Arrays.stream(word.split("-", 4)).mapToInt(Vocabulary::number).toArray();
        try {
            if (parts.length == 2) {
                return MonthDay.of(parts[0], parts[1]).atYear(0);
            }
            if (parts.length == 3 && parts[0] >= 1970 && parts[0] <= Days.LAST_YEAR) {
                return LocalDate.of(parts[0], parts[1], parts[2]);
            }
        } catch (DateTimeException e) {
            throw notADate(word);
        }
        throw notADate(word);
    }

    private static ScheduleException notADate(String word) {
        return ScheduleException.rules(Vocabulary.quote(word) + " is not a date; write MM-DD for every year, such as"
                + " 12-25, or YYYY-MM-DD between 1970 and " + Days.LAST_YEAR + " for one day");
    }

    /** The days of a month that this rule leaves open. */
    long openDays(LocalDate first) {
        return selection instanceof Hours || !include ? ~selection.inMonth(first) : selection.inMonth(first);
    }

    boolean closes(int minuteOfDay) {
        return selection instanceof Hours hours && hours.closedMinutes.get(minuteOfDay);
    }

    /** Why this rule closes a date or a time on it. */
    String reason(LocalDate date) {
        if (selection instanceof Events events) {
            return events.reason(date);
        }
        String rule = Vocabulary.quote(text);
        if (include) {
            return "outside " + rule;
        }
        Optional<String> holiday = selection instanceof Holidays holidays ? holidays.nameOf(date) : Optional.empty();
        return holiday.map(name -> name + ", by " + rule).orElse(rule);
    }
}
