package dev.croniq.schedule;

import dev.croniq.runner.common.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the length of an interval. */
final class Intervals {
    private static final Pattern GO_PART = Pattern.compile("\\G\\+?(\\d++\\.?\\d*+|\\.\\d++)(ns|[uµμ]s|ms|s|m|h|d)");

    private Intervals() {}

    static Expression.Interval parse(String text) {
        Duration length = duration(text);
        if (length.isZero() || length.toMillis() % 1000 != 0) {
            throw ScheduleException.schedule("an interval cannot be " + Vocabulary.quote(text)
                    + "; write a whole number of seconds, at least 1, such as 'every 30 seconds'");
        }
        return new Expression.Interval(length.toSeconds());
    }

    static Duration duration(String text) {
        try {
            return Durations.parse(text);
        } catch (IllegalArgumentException e) {
            throw ScheduleException.schedule(String.valueOf(e.getMessage()));
        }
    }

    /** Go's durations have fractions. As in robfig/cron, parts of a second are dropped, and the least is one second. */
    static Expression.Interval parseGo(String text) {
        Matcher part = GO_PART.matcher(text.toLowerCase(Locale.ROOT));
        BigDecimal seconds = BigDecimal.ZERO;
        int end = 0;
        while (part.find()) {
            seconds = seconds.add(new BigDecimal(part.group(1)).multiply(secondsIn(part.group(2))));
            end = part.end();
        }
        if (end < text.length() || seconds.signum() == 0) {
            throw ScheduleException.schedule("@every cannot take " + Vocabulary.quote(text)
                    + "; write a duration above zero, such as '@every 90s' or '@every 1h30m'");
        }
        if (seconds.compareTo(BigDecimal.valueOf(Durations.LONGEST.toSeconds())) > 0) {
            throw ScheduleException.schedule(Vocabulary.quote(text) + " is longer than the limit of 100 years");
        }
        return new Expression.Interval(Math.max(1, seconds.longValue()));
    }

    private static BigDecimal secondsIn(String unit) {
        return switch (unit) {
            case "d" -> BigDecimal.valueOf(Times.DAY);
            case "h" -> BigDecimal.valueOf(3600);
            case "m" -> BigDecimal.valueOf(60);
            case "s" -> BigDecimal.ONE;
            case "ms" -> BigDecimal.valueOf(1, 3);
            case "ns" -> BigDecimal.valueOf(1, 9);
            default -> BigDecimal.valueOf(1, 6);
        };
    }
}
