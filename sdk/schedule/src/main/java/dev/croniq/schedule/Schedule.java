package dev.croniq.schedule;

import java.time.Instant;
import java.util.Optional;

/** Planned times, as a pure function. */
@FunctionalInterface
public interface Schedule {
    /** The first planned time later than {@code after}, or none if the schedule has ended. */
    Optional<Instant> next(Instant after);
}
