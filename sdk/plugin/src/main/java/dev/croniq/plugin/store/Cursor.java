package dev.croniq.plugin.store;

import java.time.Instant;
import java.util.List;

/**
 * How far a schedule has got. It moves in the same commit as the fire or skip that moved it.
 *
 * @param fingerprint identifies the timetable, so that an edit is noticed after a restart
 * @param position every planned time up to this one is recorded
 * @param started stretches in which fires were started, oldest first; they stay closed if the clock steps back
 */
public record Cursor(String scheduleId, long fingerprint, Instant position, long fireCount, List<Stretch> started) {
    /** Both ends are included. */
    public record Stretch(Instant from, Instant to) {}
}
