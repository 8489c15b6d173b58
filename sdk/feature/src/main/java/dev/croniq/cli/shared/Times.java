package dev.croniq.cli.shared;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Times as people type and read them. As an option's converter, it reads them in this machine's zone. */
public final class Times implements ITypeConverter<Instant> {
    public static final String EXAMPLES = "a time such as 2031-05-04 or 2031-05-04T06:30:00Z";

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

    public static String show(Instant time) {
        return SHOWN.format(time.atZone(ZoneId.systemDefault()));
    }

    @Override
    public Instant convert(String text) {
        return parse(text, ZoneId.systemDefault()).orElseThrow(() -> new TypeConversionException("write " + EXAMPLES));
    }
}
