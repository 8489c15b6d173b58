package dev.croniq.schedule;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A date or a time as iCalendar writes it.
 *
 * @param zone null for one that is read on whichever clock applies
 */
record IcsTime(
        LocalDateTime reading, boolean isDate, @Nullable ZoneId zone) {
    private static final ZoneId UTC = ZoneId.of("UTC");
    private static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern("uuuuMMdd['T'HHmmss]['Z']", Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    static IcsTime parse(String written, @Nullable ZoneId zone) {
        String text = written.toUpperCase(Locale.ROOT);
        try {
            TemporalAccessor time = FORMAT.parseBest(
                    text.startsWith("+") || text.startsWith("-") ? "" : text, LocalDateTime::from, LocalDate::from);
            return time instanceof LocalDateTime reading
                    ? new IcsTime(reading, false, text.endsWith("Z") ? UTC : zone)
                    : new IcsTime(LocalDate.from(time).atStartOfDay(), true, null);
        } catch (DateTimeException e) {
            throw ScheduleException.schedule(Vocabulary.quote(written)
                    + " is not a date or a time of iCalendar, such as 20310505 or 20310505T063000");
        }
    }

    boolean isMidnight() {
        return reading.toLocalTime().equals(LocalTime.MIDNIGHT);
    }

    LocalDateTime in(ZoneId other) {
        return zone == null || zone.equals(other)
                ? reading
                : reading.atZone(zone).withZoneSameInstant(other).toLocalDateTime();
    }
}
