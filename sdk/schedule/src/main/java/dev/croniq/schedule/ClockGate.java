package dev.croniq.schedule;

import java.time.LocalDate;
import java.time.zone.ZoneRules;
import java.util.BitSet;
import java.util.List;

/**
 * A calendar or a window: open in some minutes of some days, by the clock of a zone.
 *
 * @param windows those that decide the minutes
 */
record ClockGate(ZoneRules rules, Days days, BitSet minutes, List<Window> windows, Reason reason) implements Gate {
    interface Reason {
        String closedBy(LocalDate date, int minuteOfDay);
    }

    @Override
    public long closedUntil(long at) {
        long reading = reading(at);
        long today = Math.floorDiv(reading, Times.DAY);
        int minute = minutes.nextSetBit(minuteOfDay(reading));
        long day = days.firstFrom(minute < 0 ? today + 1 : today);
        if (day == Times.NONE || minutes.isEmpty()) {
            return Times.NONE;
        }
        long opening = day * Times.DAY + 60L * (day == today ? minute : minutes.nextSetBit(0));
        return opening <= reading ? at : after(at, opening - reading);
    }

    @Override
    public long sameUntil(long at) {
        long reading = reading(at);
        int wait = days.isEveryDay() ? Times.DAY : Times.DAY - Math.floorMod(reading, Times.DAY);
        for (Window window : windows) {
            wait = Math.min(wait, window.untilEdge(reading));
        }
        return after(at, wait);
    }

    @Override
    public String closedBy(long at) {
        long reading = reading(at);
        return reason.closedBy(LocalDate.ofEpochDay(Math.floorDiv(reading, Times.DAY)), minuteOfDay(reading));
    }

    private long reading(long at) {
        return at + ZonedTimes.offsetAt(rules, at);
    }

    private static int minuteOfDay(long reading) {
        return Math.floorMod(reading, Times.DAY) / 60;
    }

    /** When the clock will have advanced by {@code wait}, or the clock change that comes first and upsets the sum. */
    private long after(long at, long wait) {
        return Math.min(at + wait, ZonedTimes.nextChange(rules, at));
    }
}
