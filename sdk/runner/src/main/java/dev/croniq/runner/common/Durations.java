package dev.croniq.runner.common;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people write them: {@code 90} (seconds), {@code 250ms}, {@code 1h30m}, {@code 4 hours}. */
public final class Durations {
    /** Long enough for any real use, and short enough that adding it to a time cannot overflow. */
    public static final Duration LONGEST = Duration.ofDays(36_500);

    private static final Pattern PART = Pattern.compile("\\G\\s*+(\\d{1,15})\\s*+([a-z]*+)");

    private enum Unit {
        DAY("d", 86_400_000),
        HOUR("h", 3_600_000),
        MINUTE("m", 60_000),
        SECOND("s", 1_000),
        MILLISECOND("ms", 1);

        final String symbol;
        final long millis;

        Unit(String symbol, long millis) {
            this.symbol = symbol;
            this.millis = millis;
        }

        boolean isCalled(String word) {
            return word.equals(symbol) || word.equalsIgnoreCase(name()) || word.equalsIgnoreCase(name() + "s");
        }
    }

    private Durations() {}

    /** @throws IllegalArgumentException with a message for the person who typed the text */
    public static Duration parse(String text) {
        String parts = text.strip().toLowerCase(Locale.ROOT);
        Matcher part = PART.matcher(parts);
        Duration total = Duration.ZERO;
        int end = 0;
        while (part.find() && total.compareTo(LONGEST) <= 0) {
            boolean bare = part.group(2).isEmpty() && part.group().length() == parts.length();
            String word = bare ? Unit.SECOND.symbol : part.group(2);
            Unit unit = Arrays.stream(Unit.values())
                    .filter(candidate -> candidate.isCalled(word))
                    .findFirst()
                    .orElseThrow(() -> unreadable(text));
            // One past the limit is as wrong as any more, and cannot overflow.
            long count = Math.min(Long.parseLong(part.group(1)), LONGEST.toMillis() / unit.millis + 1);
            total = total.plusMillis(count * unit.millis);
            end = part.end();
        }
        if (total.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("'%s' is longer than the limit of 100 years".formatted(text));
        }
        if (end == 0 || end < parts.length()) {
            throw unreadable(text);
        }
        return total;
    }

    /** One number and the largest unit that keeps it whole, which is the form that every runner reads. */
    public static String format(Duration duration) {
        long millis = duration.toMillis();
        for (Unit unit : Unit.values()) {
            if (millis != 0 && millis % unit.millis == 0) {
                return millis / unit.millis + unit.symbol;
            }
        }
        return "0s";
    }

    /** For people to read: at most two units, such as {@code 2h 5m}. */
    public static String approximate(Duration duration) {
        long millis = Math.max(0, duration.toSeconds()) * 1000;
        for (Unit unit : Unit.values()) {
            if (millis >= unit.millis) {
                Unit next = Unit.values()[List.of(Unit.values()).indexOf(unit) + 1];
                long rest = millis % unit.millis / next.millis;
                return millis / unit.millis + unit.symbol + (rest == 0 ? "" : " " + rest + next.symbol);
            }
        }
        return "0s";
    }

    private static IllegalArgumentException unreadable(String text) {
        return new IllegalArgumentException(
                "'%s' is not a duration; write whole numbers with ms, s, m, h or d, such as 30s or 1h30m"
                        .formatted(text));
    }
}
