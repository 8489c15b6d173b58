package dev.croniq.schedule;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Set;

/**
 * Moves the times of closed days by whole days, to the nearest open one. It works on the wall clock, so that a time
 * which crosses a clock change keeps its reading and still merges with the open day's own. A time with no open
 * day in reach stays where it is, so that the calendar's gate closes it and it is recorded as skipped.
 *
 * @param zone of that wall clock
 * @param direction 1 for the next open day, -1 for the previous
 */
record MovedTimes(Times planned, ZoneId zone, Calendar calendar, int direction) implements Times {
    private static final int FARTHEST_DAYS = 366;
    private static final long REACH = (FARTHEST_DAYS + 1L) * DAY;

    /**
     * A part of one day that takes in the times of the same days throughout.
     *
     * @param sources how many days it takes in, itself included; none if it is closed
     */
    private record Piece(long end, int sources) {}

    @Override
    public long next(long after) {
        long moved = nextMoved(after);
        long time = planned.next(after);
        long limit = time == NONE ? NONE : Math.min(moved, Days.horizon(time / DAY) * DAY);
        for (; time < limit; time = planned.next(endOfCalendarDay(time) - 1)) {
            if (isStranded(time)) {
                return time;
            }
        }
        return moved;
    }

    /** Where this planned time goes, or {@link #NONE} if it stays. */
    long destination(long time) {
        for (int days = 0; days <= FARTHEST_DAYS; days++) {
            if (calendar.openDays().contains(calendarDay(time + shift(days)))) {
                return days == 0 ? NONE : time + shift(days);
            }
        }
        return NONE;
    }

    private boolean isStranded(long time) {
        long first = calendarDay(time) - (direction > 0 ? 0 : FARTHEST_DAYS);
        return calendar.openDays().firstFrom(first) > first + FARTHEST_DAYS;
    }

    private long nextMoved(long after) {
        long start = after + 1;
        long earliest = planned.next(start - REACH);
        long horizon = earliest == NONE ? start : Days.horizon(earliest / DAY) * DAY;
        while (start < horizon) {
            long nearest = planned.next(start - REACH);
            long openDay = calendar.openDays().firstFrom(calendarDay(start));
            if (nearest == NONE || openDay == NONE) {
                return NONE;
            }
            start = Math.max(start, Math.max(nearest - REACH, (openDay - 2) * DAY));
            Piece piece = piece(start);
            long first = NONE;
            for (int source = 0; source < piece.sources; source++) {
                first = Math.min(first, firstMoved(source, start));
            }
            if (first < piece.end) {
                return first;
            }
            start = piece.end;
        }
        return NONE;
    }

    @Override
    public long count(long after, long until) {
        long count = 0;
        long start = after + 1;
        while (start <= until) {
            Piece piece = piece(start);
            long last = Math.min(until, piece.end - 1);
            if (piece.sources == 0 && isStranded(start)) {
                count += planned.count(start - 1, last);
            }
            // Within a day, two days' times are the same if their first ones are, and otherwise have none in common.
            Set<Long> firsts = new HashSet<>();
            for (int source = 0; source < piece.sources; source++) {
                if (firsts.add(firstMoved(source, start))) {
                    count += planned.count(start - 1 - shift(source), last - shift(source));
                }
            }
            start = piece.end;
        }
        return count;
    }

    private long firstMoved(int source, long start) {
        long time = planned.next(start - 1 - shift(source));
        return time == NONE ? NONE : time + shift(source);
    }

    private long shift(int days) {
        return (long) days * direction * DAY;
    }

    private Piece piece(long start) {
        long end = (Math.floorDiv(start, DAY) + 1) * DAY;
        int sources = 0;
        for (; sources <= FARTHEST_DAYS; sources++) {
            long time = start - shift(sources);
            end = Math.min(end, Math.min(endOfCalendarDay(time), planned.edgeAfter(time)) + shift(sources));
            boolean open = calendar.openDays().contains(calendarDay(time));
            if (sources == 0 ? !open : open) {
                break;
            }
        }
        return new Piece(end, sources);
    }

    private long endOfCalendarDay(long time) {
        long end = time + DAY - Math.floorMod(calendarReading(time), DAY);
        // A clock change in just one of the two zones can bring midnight forward.
        while (end - 1 > time && calendarDay(end - 1) != calendarDay(time)) {
            end = Math.max(time + 1, end - 900);
        }
        return end;
    }

    private long calendarDay(long time) {
        return Math.floorDiv(calendarReading(time), DAY);
    }

    private long calendarReading(long time) {
        if (zone.equals(calendar.zone())) {
            return time;
        }
        ZoneOffset offset = zone.getRules().getOffset(LocalDateTime.ofEpochSecond(time, 0, ZoneOffset.UTC));
        long at = time - offset.getTotalSeconds();
        return at + ZonedTimes.offsetAt(calendar.zone().getRules(), at);
    }
}
