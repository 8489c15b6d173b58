package dev.croniq.schedule;

import java.util.function.LongUnaryOperator;

/** A set of times, in seconds since 1970: on a wall clock before {@link ZonedTimes} is applied, and in UTC after. */
interface Times {
    long NONE = Long.MAX_VALUE;
    int DAY = 86_400;

    /** The first time later than {@code after}, or {@link #NONE}. */
    long next(long after);

    /** How many times are later than {@code after} and no later than {@code until}. */
    long count(long after, long until);

    /** The next time at which the set begins or ends in the middle of a day, or {@link #NONE}. */
    default long edgeAfter(long time) {
        return NONE;
    }

    /** The last time of a range, or {@link #NONE}. Found by bisection, so that no set has to search backwards. */
    static long last(LongUnaryOperator next, long after, long until) {
        long found = NONE;
        long noneAfter = until;
        for (long reach = 1; found > until; reach *= 4) {
            if (noneAfter <= after) {
                return NONE;
            }
            long probe = Math.max(after, until - reach);
            found = next.applyAsLong(probe);
            if (found > until) {
                noneAfter = probe;
            }
        }
        while (found < noneAfter) {
            long middle = found + (noneAfter - found) / 2;
            long later = next.applyAsLong(middle);
            if (later <= until) {
                found = later;
            } else {
                noneAfter = middle;
            }
        }
        return found;
    }
}
