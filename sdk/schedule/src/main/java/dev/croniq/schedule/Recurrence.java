package dev.croniq.schedule;

import static java.time.ZoneOffset.UTC;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/**
 * The readings of a wall clock that a recurrence rule names. It works each out from the date alone, where a library walks
 * there from the rule's start.
 *
 * @param clock its times of day and its days, without its ends or a step within the day
 * @param first no earlier reading counts
 * @param last nor a later one
 */
record Recurrence(Expression.WallClock clock, Times times, long first, long last, String description)
        implements Expression {
    private static final long END_OF_COUNTING =
            LocalDate.of(Days.LAST_YEAR + 1, 1, 1).toEpochDay() * DAY;

    /**
     * @param zone of the clock, in which an {@code UNTIL} in UTC is read
     * @param startCounts whether the start is the first of a {@code COUNT} even if the rule does not select it
     */
    static Recurrence of(RecurrenceParts rule, @Nullable LocalDateTime written, ZoneId zone, boolean startCounts) {
        LocalDateTime start = written == null ? LocalDate.EPOCH.atStartOfDay() : written;
        RecurringDays selected = new RecurringDays(rule, start.toLocalDate());
        long step = rule.unit().getDuration().toSeconds() * rule.interval();
        if (written == null
                && (rule.count() > 0 || selected.takesFromStart() || (rule.interval() > 1 && DAY % step != 0))) {
            throw ScheduleException.schedule("this rule " + (selected.takesFromStart() ? "takes its day" : "counts")
                    + " from a start, which is missing; put one before it, as in 'DTSTART:20310505T063000 FREQ=…'");
        }
        TimesOfDay times = new TimesOfDay(
                field(rule, ChronoUnit.HOURS, rule.times().hours(), start.getHour()),
                field(rule, ChronoUnit.MINUTES, rule.times().minutes(), start.getMinute()),
                field(rule, ChronoUnit.SECONDS, rule.times().seconds(), start.getSecond()));
        if (!rule.positions().isEmpty() && (step / rule.interval() <= DAY || times.countBefore(DAY) > 1)) {
            throw ScheduleException.schedule(
                    "BYSETPOS picks days here, so it needs FREQ=WEEKLY, MONTHLY or YEARLY, and one time of day");
        }
        Days days = written == null || rule.isWithinADay()
                ? selected
                : new PeriodicDays(selected, rule.unit(), rule.interval(), start.toLocalDate(), rule.weekStart());
        WallClock clock =
                new WallClock(times, days, step <= 3600 && rule.times().hours() == 0);
        long first = start.toEpochSecond(UTC);
        boolean stepped = rule.isWithinADay() && rule.interval() > 1;
        Times all = stepped ? new SteppedTimes(clock, (int) (step / rule.interval()), rule.interval(), first) : clock;
        long last = Math.min(until(rule.until(), zone), lastCounted(all, first, rule.count(), startCounts));
        String text = (stepped ? describeSteps(rule, clock) : clock.description())
                + (written != null && rule.isWithinADay() ? ", starting " + English.reading(start) : "")
                + (last == NONE ? "" : ", ending " + English.reading(LocalDateTime.ofEpochSecond(last, 0, UTC)));
        return new Recurrence(clock, all, first, last, text);
    }

    /** What the rule names; else every value if it steps through this field, or the start's. */
    private static long field(RecurrenceParts rule, ChronoUnit field, long named, int ofStart) {
        if (named != 0) {
            return named;
        }
        return rule.unit().compareTo(field) <= 0 ? Bits.range(0, field == ChronoUnit.HOURS ? 23 : 59) : 1L << ofStart;
    }

    private static long until(@Nullable Temporal until, ZoneId zone) {
        if (until == null) {
            return NONE;
        }
        if (until instanceof LocalDate date) {
            return (date.toEpochDay() + 1) * DAY - 1;
        }
        return (until instanceof LocalDateTime local ? local : LocalDateTime.ofInstant(Instant.from(until), zone))
                .toEpochSecond(UTC);
    }

    private static long lastCounted(Times times, long first, int count, boolean startCounts) {
        long last = startCounts ? first : first - 1;
        for (int counted = startCounts ? 1 : 0; counted < count; counted++) {
            last = times.next(last);
            if (last >= END_OF_COUNTING) {
                return END_OF_COUNTING - 1;
            }
        }
        return count == 0 ? NONE : last;
    }

    private static String describeSteps(RecurrenceParts rule, WallClock clock) {
        return English.every(rule.interval(), English.unit(rule.unit()))
                + (clock.days().isEveryDay() ? "" : " " + clock.days().description())
                + (rule.times().equals(new TimesOfDay(0, 0, 0))
                        ? ""
                        : ", limited to these times: " + clock.times().description());
    }

    @Override
    public long next(long after) {
        long time = after >= last ? NONE : times.next(Math.max(after, first - 1));
        return time > last ? NONE : time;
    }

    @Override
    public long count(long after, long until) {
        return times.count(Math.max(after, first - 1), Math.min(until, last));
    }

    @Override
    public long edgeAfter(long time) {
        return time < first ? first : time <= last && last != NONE ? last + 1 : NONE;
    }

    @Override
    public boolean isLocal() {
        return true;
    }

    @Override
    public boolean asClockReads() {
        return clock.asClockReads();
    }
}
