package dev.croniq.engine.state;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * A reading of both clocks.
 *
 * @param wall drives schedules, and may step
 * @param monotonicMillis drives leases, and never steps
 */
public record ClockReading(Instant wall, long monotonicMillis) {
    public ClockReading {
        wall = wall.truncatedTo(ChronoUnit.MILLIS);
    }
}
