package dev.croniq.schedule;

import java.time.zone.ZoneRules;

/** Something that is open at some times and closed at others. */
interface Gate {
    /** {@code at} if it is open then; else a later time before which it stays closed, or {@link Times#NONE}. */
    long closedUntil(long at);

    /** A later time before which it stays as it is at {@code at}: open, or closed by the same rule. */
    long sameUntil(long at);

    /** Names what closes it, at a time when it is closed. */
    String closedBy(long at);

    /** When the clock will have advanced by {@code wait}, or the clock change that comes first and upsets the sum. */
    static long after(ZoneRules rules, long at, long wait) {
        return wait == 0 ? at : Math.min(at + wait, ZonedTimes.nextChange(rules, at));
    }
}
