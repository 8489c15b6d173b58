package dev.croniq.embedded;

import java.time.Instant;
import java.util.Optional;

/**
 * A job as it stands.
 *
 * @param previous the planned time of its last fire
 * @param next none if it is paused, has no schedule, or its schedules have ended
 * @param fault why its schedule cannot fire
 */
public record Entry(
        String key, Optional<Instant> previous, Optional<Instant> next, boolean paused, Optional<String> fault) {}
