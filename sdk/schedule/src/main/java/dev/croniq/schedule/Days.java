package dev.croniq.schedule;

import java.time.LocalDate;

/** A set of dates, told a month at a time. Single days are numbered from 1 January 1970. */
interface Days {
    /** The last year that a schedule or calendar can name. */
    int LAST_YEAR = 2199;

    /** Stands in for the present, since this package reads no clock. */
    int RECENT_YEAR = 2027;

    /** The days of the month that begins on {@code first}, as {@link Bits} from 1. */
    long inMonth(LocalDate first);

    String description();

    default boolean isEveryDay() {
        return false;
    }

    /** Whether it picks the open days of the job's calendar itself. */
    default boolean countsBusinessDays() {
        return false;
    }

    default boolean contains(long day) {
        LocalDate date = LocalDate.ofEpochDay(day);
        return Bits.has(inMonth(date.withDayOfMonth(1)), date.getDayOfMonth());
    }

    /** The first of these days that is not before {@code day}, or {@link Times#NONE}. */
    default long firstFrom(long day) {
        if (isEveryDay()) {
            return day;
        }
        LocalDate date = LocalDate.ofEpochDay(day);
        int from = date.getDayOfMonth();
        LocalDate month = date.withDayOfMonth(1);
        long start = day - from + 1;
        for (long horizon = horizon(day); start <= horizon; month = month.plusMonths(1), from = 1) {
            int found = Bits.firstFrom(inMonth(month), from);
            if (found > 0) {
                return start + found - 1;
            }
            start += month.lengthOfMonth();
        }
        return Times.NONE;
    }

    /** Where a search gives up: past every date that can be named, and far past the 40 years in which all dates recur. */
    static long horizon(long day) {
        return Math.max(day + 36_525, (LAST_YEAR + 1 - 1970) * 366L);
    }

    /** The days of a month that fall on some weekdays, which count from 0 for Sunday. */
    static long onWeekdays(long weekdays, LocalDate first) {
        long week = ((weekdays | (weekdays << 7)) >>> weekday(first)) & 0x7F;
        long fiveWeeks = week | (week << 7) | (week << 14) | (week << 21) | (week << 28);
        return (fiveWeeks << 1) & all(first);
    }

    static long all(LocalDate first) {
        return Bits.range(1, first.lengthOfMonth());
    }

    static int weekday(LocalDate date) {
        return date.getDayOfWeek().getValue() % 7;
    }
}
