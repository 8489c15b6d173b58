package dev.croniq.cli.shared;

import dev.croniq.runner.common.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Times as people type and read them. As an option's converter, it reads them in this machine's zone, and {@code 1h} as an hour ago. */
public final class Times implements ITypeConverter<Instant> {
    public static final String EXAMPLES = "a time such as 2031-05-04 or 2031-05-04T06:30:00Z, or a span such as 90m";

    /** A span needs a unit, since a bare number may be meant as a year. */
    private static final Pattern SPAN = Pattern.compile("(?i)(in |\\+)?(\\d[\\w ]*?[a-z])( ago)?");

    /** For an option that names a time to come, where {@code 1h} is in an hour. */
    public static final class Ahead implements ITypeConverter<Instant> {
        @Override
        public Instant convert(String text) {
            return read(text, true);
        }
    }

    private static final DateTimeFormatter SHOWN = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ssXXX", Locale.ROOT);
    private static final DateTimeFormatter TYPED = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendValue(ChronoField.YEAR, 4)
            .appendPattern("-MM-dd['T'HH:mm[:ss]")
            .optionalStart()
            .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
            .optionalEnd()
            .appendPattern("[XXX]]")
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    /** @param zone for a time with no offset */
    public static Optional<Instant> parse(String text, ZoneId zone) {
        try {
            TemporalAccessor time = TYPED.parse(text.replace(' ', 'T'));
            return Optional.of(
                    time.isSupported(ChronoField.OFFSET_SECONDS)
                            ? OffsetDateTime.from(time).toInstant()
                            : LocalDateTime.from(time).atZone(zone).toInstant());
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** Also takes {@code now}, {@code in 1h}, {@code 1h ago}, and {@code 1h}, which lies ahead or back. */
    public static Optional<Instant> parse(String text, ZoneId zone, Instant now, boolean ahead) {
        Matcher span = SPAN.matcher(text);
        if (!span.matches() || (span.group(1) != null && span.group(3) != null)) {
            return text.equalsIgnoreCase("now") ? Optional.of(now) : parse(text, zone);
        }
        try {
            Duration length = Durations.parse(span.group(2));
            boolean later = span.group(1) != null || (ahead && span.group(3) == null);
            return Optional.of(later ? now.plus(length) : now.minus(length));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    public static String show(Instant time) {
        return SHOWN.format(time.atZone(ZoneId.systemDefault()));
    }

    @Override
    public Instant convert(String text) {
        return read(text, false);
    }

    private static Instant read(String text, boolean ahead) {
        return parse(text, ZoneId.systemDefault(), Instant.now().truncatedTo(ChronoUnit.MILLIS), ahead)
                .orElseThrow(() -> new TypeConversionException("write " + EXAMPLES));
    }
}
