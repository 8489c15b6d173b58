package dev.croniq.schedule;

import java.time.Instant;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * Turns wall-clock times into instants by the rule of Debian's cron, one stretch of constant offset at a time.
 *
 * @param asClockReads if false, skipped times fire once at the end of the gap, and repeated ones on their first pass
 */
record ZonedTimes(Times wallClock, ZoneRules rules, boolean asClockReads) implements Times {
    @Override
    public long next(long after) {
        long start = after + 1;
        while (true) {
            int offset = offsetAt(rules, start);
            long end = nextChange(rules, start);
            long reading = wallClock.next(firstReading(start, offset) - 1);
            if (reading == NONE && end - start > DAY) {
                return NONE;
            }
            if (reading != NONE && reading - offset < end) {
                return Math.max(reading - offset, start);
            }
            // No clock change matters on the way to a reading that is far off.
            start = end - start > DAY ? Math.max(end, reading - 2L * DAY) : end;
        }
    }

    @Override
    public long count(long after, long until) {
        long count = 0;
        for (long start = after + 1; start <= until; start = nextChange(rules, start)) {
            int offset = offsetAt(rules, start);
            long first = firstReading(start, offset);
            long last = Math.min(until, nextChange(rules, start) - 1) + offset;
            // All the readings that a gap left out share the stretch's first instant.
            count += Math.min(1, wallClock.count(first - 1, start + offset));
            count += wallClock.count(Math.max(first - 1, start + offset), last);
        }
        return count;
    }

    /** The earliest wall-clock time that has not had its turn before {@code at}. */
    private long firstReading(long at, int offset) {
        ZoneOffsetTransition change = asClockReads ? null : rules.previousTransition(Instant.ofEpochSecond(at + 1));
        if (change == null) {
            return at + offset;
        }
        long leftOffAt = change.toEpochSecond() + change.getOffsetBefore().getTotalSeconds();
        return at == change.toEpochSecond() ? leftOffAt : Math.max(leftOffAt, at + offset);
    }

    static int offsetAt(ZoneRules rules, long at) {
        return rules.getOffset(Instant.ofEpochSecond(at)).getTotalSeconds();
    }

    static long nextChange(ZoneRules rules, long after) {
        ZoneOffsetTransition change = rules.nextTransition(Instant.ofEpochSecond(after));
        return change == null ? NONE : change.toEpochSecond();
    }
}
