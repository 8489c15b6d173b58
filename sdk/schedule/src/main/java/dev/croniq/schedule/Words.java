package dev.croniq.schedule;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the schedules that are written in words. */
final class Words {
    static final String EXAMPLES = "write, for example, 'every 15 minutes', 'every weekday at 06:30',"
            + " 'every 1st of month at 06:30', 'once at 2031-05-04T06:30:00Z' or a cron expression";

    private static final Pattern ORDINAL = Pattern.compile("(\\d{1,2})(?:st|nd|rd|th)");
    private static final Set<String> UNITS = Set.of("second", "minute", "hour");

    private Words() {}

    static Expression parse(List<String> written, ZoneId zone, @Nullable Calendar calendar) {
        EventSchedule cue = EventSchedule.parse(written);
        if (cue != null) {
            return new Expression.Cued(cue);
        }
        List<String> words = new ArrayList<>(written);
        words.replaceAll(word -> word.toLowerCase(Locale.ROOT));
        if (words.equals(List.of("disabled"))) {
            return Expression.Once.DISABLED;
        }
        if (words.size() == 3 && words.subList(0, 2).equals(List.of("once", "at"))) {
            return once(written.get(2));
        }
        if (words.size() < 2 || !words.get(0).equals("every")) {
            throw ScheduleException.schedule(quote(written) + " is not a schedule; " + EXAMPLES);
        }
        if (AnchoredIntervals.isOne(words.subList(1, words.size()))) {
            return AnchoredIntervals.parse(words.subList(1, words.size()), zone, calendar);
        }
        int at = words.indexOf("at");
        if (at < 0) {
            return interval(words.subList(1, words.size()));
        }
        TimesOfDay time = time(written.subList(at + 1, words.size()));
        return new Expression.WallClock(time, days(words.subList(1, at), calendar), false);
    }

    /** Reads what follows {@code at}. */
    static TimesOfDay time(List<String> words) {
        int minute = words.size() == 1 ? Vocabulary.minuteOfDay(words.get(0)) : -1;
        if (minute < 0) {
            throw ScheduleException.schedule(
                    "'at' takes one time from 00:00 to 23:59, such as 'at 06:30', not " + quote(words));
        }
        return TimesOfDay.at(minute);
    }

    private static Expression once(String text) {
        try {
            TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                    text.toUpperCase(Locale.ROOT), OffsetDateTime::from, LocalDateTime::from);
            Instant at = time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : Instant.from(time);
            if (at.getEpochSecond() > PlannedTimetable.END) {
                throw ScheduleException.schedule(Vocabulary.quote(text) + " is too far off; write a year up to 9999");
            }
            return new Expression.Once(PlannedTimetable.ceiling(at));
        } catch (DateTimeException e) {
            throw ScheduleException.schedule(Vocabulary.quote(text)
                    + " is not a date and time; write, for example, 'once at 2031-05-04T06:30:00Z'");
        }
    }

    static Expression.Interval interval(List<String> words) {
        String first = words.get(0);
        String text = String.join(" ", words);
        if (UNITS.contains(text)) {
            return Intervals.parse("1 " + text);
        }
        if (text.equals("day") || Vocabulary.weekdays(first) > 0 || text.endsWith("of month")) {
            throw ScheduleException.schedule("the time of day is missing; write 'every " + text + " at 06:30'");
        }
        if (!Character.isDigit(first.charAt(0))) {
            throw ScheduleException.schedule(Vocabulary.quote("every " + text) + " is not a schedule; " + EXAMPLES);
        }
        return Intervals.parse(text);
    }

    static Days days(List<String> words, @Nullable Calendar calendar) {
        if (words.equals(List.of("day"))) {
            return CronDays.EVERY_DAY;
        }
        if (endsWith(words, "business", "day", "of", "month")) {
            return new BusinessDays(ranks(words.subList(0, words.size() - 4)), calendar);
        }
        if (endsWith(words, "of", "month")) {
            long ranks = ranks(words.subList(0, words.size() - (endsWith(words, "day", "of", "month") ? 3 : 2)));
            List<RelativeDay> last = Bits.has(ranks, 0) ? List.of(RelativeDay.beforeLast(0)) : List.of();
            return CronDays.of(new CronDays.Field(ranks & ~1L, last), CronDays.ANY_WEEKDAY);
        }
        String expected = "a day; before 'at', write 'day', days of the week (mon, Tue..Fri, weekday, weekend) or days"
                + " of the month (1st 15th last of month)";
        long weekdays = Vocabulary.union(
                words.isEmpty() ? List.of("at") : words, Vocabulary::weekdays, expected, ScheduleException::schedule);
        return CronDays.of(CronDays.ANY_DATE, new CronDays.Field(weekdays, List.of()));
    }

    /** {@link Bits} from 1, with 0 for the last. */
    static long ranks(List<String> words) {
        return Vocabulary.union(
                words.isEmpty() ? List.of("of") : words,
                word -> word.equals("last") ? 1 : Vocabulary.range(word, Words::ordinal, 1, 31),
                "a day of the month; write 1st to 31st, or last, as in 'every 1st last of month at 06:30'",
                ScheduleException::schedule);
    }

    private static int ordinal(String word) {
        Matcher ordinal = ORDINAL.matcher(word);
        return ordinal.matches() ? Integer.parseInt(ordinal.group(1)) : -1;
    }

    private static boolean endsWith(List<String> words, String... ending) {
        int start = words.size() - ending.length;
        return start >= 0 && words.subList(start, words.size()).equals(List.of(ending));
    }

    private static String quote(List<String> words) {
        return Vocabulary.quote(String.join(" ", words));
    }
}
