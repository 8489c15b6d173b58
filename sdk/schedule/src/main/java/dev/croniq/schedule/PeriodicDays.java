package dev.croniq.schedule;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Some days of every so many days, weeks, months or years, from a date on.
 *
 * @param start its period is the first, and no earlier day counts
 */
record PeriodicDays(Days within, ChronoUnit unit, int step, LocalDate start, DayOfWeek weekStart) implements Days {
    @Override
    public long inMonth(LocalDate first) {
        long origin = period(start);
        long days = 0;
        if (unit.compareTo(ChronoUnit.MONTHS) < 0) {
            int length = unit == ChronoUnit.WEEKS ? 7 : 1;
            long opening = length == 1 ? origin : origin * 7 + weekStart.getValue() - 4;
            long cycle = (long) length * step;
            for (long day = 1 - Math.floorMod(first.toEpochDay() - opening, cycle); day <= 31; day += cycle) {
                days |= day + length > 1 ? Bits.range((int) Math.max(1, day), (int) day + length - 1) : 0;
            }
        } else if ((period(first) - origin) % step == 0) {
            days = Days.all(first);
        }
        days &= -1L << Math.max(0, Math.min(32, start.toEpochDay() - first.toEpochDay() + 1));
        return days == 0 ? 0 : days & within.inMonth(first);
    }

    /** The first month whose turn it is, but which has no such day. The calendar repeats itself well within the search. */
    Optional<YearMonth> firstEmptyMonth() {
        return Stream.iterate(start.withDayOfMonth(1), month -> month.plus(step, unit))
                .limit(unit.compareTo(ChronoUnit.MONTHS) < 0 ? 0 : 48)
                .filter(month -> inMonth(month) == 0)
                .map(YearMonth::from)
                .findFirst();
    }

    private long period(LocalDate date) {
        return switch (unit) {
            case YEARS -> date.getYear();
            case MONTHS -> date.getYear() * 12L + date.getMonthValue();
            // Day 0 was a Thursday.
            case WEEKS -> Math.floorDiv(date.toEpochDay() + 4 - weekStart.getValue(), 7);
            default -> date.toEpochDay();
        };
    }

    @Override
    public boolean countsBusinessDays() {
        return within.countsBusinessDays();
    }

    @Override
    public String description() {
        String every = English.every(step, English.unit(unit));
        String days = within.description();
        String monthly = " of every month";
        String text;
        if (within.isEveryDay() && unit == ChronoUnit.DAYS) {
            text = every;
        } else if (step == 1) {
            text = days;
        } else {
            text = (days.endsWith(monthly) ? days.substring(0, days.length() - monthly.length()) : days) + ", " + every;
        }
        return text + ", starting " + English.date(start);
    }
}
