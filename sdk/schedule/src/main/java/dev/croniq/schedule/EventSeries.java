package dev.croniq.schedule;

import static java.time.ZoneOffset.UTC;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The times that one event takes up. Each repetition keeps its readings of the clock, as in a calendar program. */
final class EventSeries {
    private static final int DAY = Times.DAY;
    private static final int YEAR = 366 * DAY;
    private static final long LAST_YEARS_END =
            LocalDate.of(Days.LAST_YEAR + 1, 1, 1).toEpochDay() * DAY;
    /** How many times longer it takes to find the days of a rule that counts places in a week, month or year. */
    private static final int COUNTING_EFFORT = 20;

    private final CalendarEvent event;
    private final ZoneId zone;
    private final long start;
    private final long length;
    private final @Nullable Recurrence repeats;
    private final long lastStart;
    private final long effort;
    /** A search asks for each month three times, as it passes the months around it. Each entry is a month and its days. */
    private final AtomicLongArray recentMonths = new AtomicLongArray(4);

    /** In instants. The end is excluded. */
    record Span(long start, long end, CalendarEvent event) {}

    EventSeries(CalendarEvent event, ZoneId calendarZone) {
        this.event = event;
        this.zone = Objects.requireNonNullElse(event.zone(), calendarZone);
        this.start = event.from().toEpochSecond(UTC);
        this.length = event.to().toEpochSecond(UTC) - start;
        if (event.repeat() == null) {
            this.repeats = null;
            this.lastStart = start;
            this.effort = 0;
            return;
        }
        try {
            RecurrenceParts rule = RecurrenceParts.parse(event.repeat());
            TimesOfDay own = new TimesOfDay(
                    1L << event.from().getHour(),
                    1L << event.from().getMinute(),
                    1L << event.from().getSecond());
            TimesOfDay named = rule.times();
            long others = (named.hours() & ~own.hours())
                    | (named.minutes() & ~own.minutes())
                    | (named.seconds() & ~own.seconds());
            if (rule.isWithinADay() || others != 0 || length > YEAR) {
                throw ScheduleException.rules(
                        "an event can repeat at most once a day, at the time of its start, and then last at most a year");
            }
            // For whole days, programs write the last one's start or end in UTC, and mean that date everywhere.
            boolean endsOnDate = event.allDay() && event.repeat().matches("(?i).*T(000000|235959)Z.*");
            this.repeats = Recurrence.of(rule, event.from(), endsOnDate ? UTC : zone, true);
            this.lastStart = Math.max(start, Math.min(repeats.last(), PlannedTimetable.END));
            boolean counts = !(rule.positions().isEmpty()
                    && rule.weeks().isEmpty()
                    && rule.yearDays().isEmpty());
            long years = Math.max(0, Math.min(lastStart, LAST_YEARS_END) - start) / YEAR + 1;
            long perYear = 12L * (counts ? COUNTING_EFFORT : 1) + earlyRepeats(repeats) / Math.min(2, years);
            this.effort = years * perYear * (1 + length / (31L * DAY));
        } catch (ScheduleException e) {
            throw event.refusal(e.getMessage());
        }
    }

    /** About as many as it has in its first two years. */
    private int earlyRepeats(Recurrence rule) {
        int count = 0;
        LocalDate month = event.from().toLocalDate().withDayOfMonth(1);
        for (int months = 0; months < 24 && month.toEpochDay() * DAY <= lastStart; months++) {
            count += Long.bitCount(rule.clock().days().inMonth(month));
            month = month.plusMonths(1);
        }
        return count;
    }

    private long daysIn(LocalDate month, Recurrence rule) {
        long key = month.getYear() * 12L + month.getMonthValue();
        int slot = (int) (key & 3);
        long entry = recentMonths.get(slot);
        if (entry >>> Integer.SIZE != key) {
            entry = (key << Integer.SIZE) | rule.clock().days().inMonth(month);
            recentMonths.set(slot, entry);
        }
        return entry & Bits.range(1, 31);
    }

    CalendarEvent event() {
        return event;
    }

    /** About how many steps a search through all its years takes. */
    long effort() {
        return effort;
    }

    /** Those that overlap a range of instants, whose end is excluded. */
    void spans(long from, long to, Consumer<Span> into) {
        // A reading lies within a day of its instant.
        long earliest = from - length - DAY;
        long latest = Math.min(lastStart, to + DAY);
        if (start > latest || earliest > latest) {
            return;
        }
        offer(start, from, to, into);
        if (repeats == null) {
            return;
        }
        earliest = Math.max(earliest, start + 1);
        LocalDate month = LocalDate.ofEpochDay(Math.floorDiv(earliest, DAY)).withDayOfMonth(1);
        for (; month.toEpochDay() * DAY <= latest; month = month.plusMonths(1)) {
            for (long days = daysIn(month, repeats); days != 0; days &= days - 1) {
                long reading = (month.toEpochDay() + Bits.firstFrom(days, 0) - 1) * DAY + Math.floorMod(start, DAY);
                if (reading >= earliest && reading <= latest) {
                    offer(reading, from, to, into);
                }
            }
        }
    }

    private void offer(long reading, long from, long to, Consumer<Span> into) {
        if (reading + length + DAY > from
                && !event.except().contains(LocalDate.ofEpochDay(Math.floorDiv(reading, DAY)))) {
            long begins = instant(reading);
            // One that starts in a skipped hour starts after it, and must not end before that.
            long ends = instant(reading + length);
            Span span = new Span(begins, ends > begins ? ends : begins + length, event);
            if (span.start < to && span.end > from) {
                into.accept(span);
            }
        }
    }

    private long instant(long reading) {
        return LocalDateTime.ofEpochSecond(reading, 0, UTC).atZone(zone).toEpochSecond();
    }
}
