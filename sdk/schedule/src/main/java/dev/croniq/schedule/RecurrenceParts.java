package dev.croniq.schedule;

import java.time.DayOfWeek;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An RRULE of RFC 5545, as it is written. What it leaves out is empty or zero, and negative places count from the end.
 *
 * @param months {@link Bits} from 1
 */
record RecurrenceParts(
        ChronoUnit unit,
        int interval,
        int count,
        @Nullable Temporal until,
        TimesOfDay times,
        List<Weekday> weekdays,
        Set<Integer> monthDays,
        Set<Integer> yearDays,
        Set<Integer> weeks,
        long months,
        Set<Integer> positions,
        DayOfWeek weekStart) {
    private static final int MOST_COUNTED = 10_000;
    private static final int LONGEST = 1000;
    private static final Pattern PART = Pattern.compile("(FREQ|UNTIL|COUNT|INTERVAL|WKST|BY(?:SECOND|MINUTE|HOUR|DAY"
            + "|MONTHDAY|YEARDAY|WEEKNO|MONTH|SETPOS))=([A-Z0-9+,-]++)");

    /**
     * @param day from 0 for Sunday
     * @param place 0 for each of them
     */
    record Weekday(int day, int place) {}

    static RecurrenceParts parse(String written) {
        if (written.length() > LONGEST) {
            throw ScheduleException.schedule("the rule is longer than the limit of " + LONGEST + " characters");
        }
        String text = written.toUpperCase(Locale.ROOT);
        Set<String> seen = new HashSet<>();
        for (String part : text.replaceFirst(";$", "").split(";", -1)) {
            check(part, seen);
        }
        if (!seen.contains("FREQ")) {
            throw ScheduleException.schedule(
                    "the rule lacks FREQ; write one such as FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=18");
        }
        RecurrenceParts parts = Ical4j.rule(text);
        if (parts.count > MOST_COUNTED) {
            throw ScheduleException.schedule(
                    "COUNT is above the limit of " + MOST_COUNTED + "; end the rule with UNTIL");
        }
        if (parts.interval > ChronoUnit.CENTURIES.getDuration().dividedBy(parts.unit.getDuration())) {
            throw ScheduleException.schedule("INTERVAL is longer than the limit of 100 years");
        }
        if (parts.unit.compareTo(ChronoUnit.MONTHS) < 0
                && parts.weekdays.stream().anyMatch(day -> day.place != 0)) {
            throw ScheduleException.schedule("a number before a day, as in BYDAY=-1FR, needs FREQ=MONTHLY or YEARLY");
        }
        return parts;
    }

    /** The parser lets a later part win, takes any number for a count, and does not say which part it refuses. */
    private static void check(String part, Set<String> seen) {
        Matcher named = PART.matcher(part);
        if (!named.matches()) {
            throw ScheduleException.schedule(
                    Vocabulary.quote(part) + " is not a part of a recurrence rule; write FREQ,"
                            + " INTERVAL, COUNT, UNTIL, WKST or one such as BYDAY, then = and its values, and ; before the next");
        }
        String name = named.group(1);
        if (!seen.add(name)) {
            throw ScheduleException.schedule("the rule has " + name + " twice; list its values with commas");
        }
        boolean counts = name.equals("COUNT") || name.equals("INTERVAL");
        if ((counts && Vocabulary.number(named.group(2)) < 1)
                || !reads(name.equals("FREQ") ? part : "FREQ=DAILY;" + part)) {
            throw ScheduleException.schedule(
                    Vocabulary.quote(part) + " cannot be read; " + name + " takes " + takes(name));
        }
    }

    private static boolean reads(String rule) {
        try {
            Ical4j.rule(rule);
            return !rule.matches(".*(=,*$|BYMONTH=.*L)");
        } catch (ScheduleException noLibrary) {
            throw noLibrary;
        } catch (RuntimeException malformed) {
            return false;
        }
    }

    private static String takes(String name) {
        return switch (name) {
            case "FREQ" -> "SECONDLY, MINUTELY, HOURLY, DAILY, WEEKLY, MONTHLY or YEARLY";
            case "UNTIL" -> "a date or a time, such as 20311231 or 20311231T235959Z";
            case "WKST" -> "a day from MO to SU";
            case "BYDAY" -> "days from MO to SU, such as MO,WE or -1FR";
            case "BYSECOND", "BYMINUTE" -> "0 to 59";
            case "BYHOUR" -> "0 to 23";
            case "BYMONTH" -> "1 to 12";
            case "BYMONTHDAY" -> "1 to 31, or -1 to -31 from the end";
            case "BYWEEKNO" -> "1 to 53, or -1 to -53 from the end";
            case "BYYEARDAY", "BYSETPOS" -> "1 to 366, or -1 to -366 from the end";
            default -> "a number from 1 on";
        };
    }

    boolean isWithinADay() {
        return unit.compareTo(ChronoUnit.DAYS) < 0;
    }
}
