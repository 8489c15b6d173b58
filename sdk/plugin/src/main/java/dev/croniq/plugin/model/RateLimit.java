package dev.croniq.plugin.model;

import dev.croniq.runner.common.Durations;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** So many starts of a job, at most, in any stretch of time of that length. */
public record RateLimit(int starts, Duration per) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,9})(?:\\s*+/\\s*+|\\s++per\\s++)(\\S.{0,60})");

    /**
     * Reads {@code 10 per 1m}, {@code 10 per minute} or {@code 10/m}.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public static RateLimit parse(String text) {
        Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (parts.matches()) {
            String time = parts.group(2);
            RateLimit limit = new RateLimit(
                    Integer.parseInt(parts.group(1)),
                    Durations.parse(Character.isLetter(time.charAt(0)) ? "1 " + time : time));
            if (limit.starts > 0 && !limit.per.isZero()) {
                return limit;
            }
        }
        throw new IllegalArgumentException(
                "'%s' is not a rate; write a number and a time, both above zero, such as 10 per 1m".formatted(text));
    }

    /** The one spelling that is kept. */
    @Override
    public String toString() {
        return starts + " per " + Durations.format(per);
    }
}
