package dev.croniq.engine.state;

import dev.croniq.schedule.Timetable;
import org.jspecify.annotations.Nullable;

/**
 * A schedule made ready to run.
 *
 * @param fingerprint changes whenever the planned times may have
 * @param fault why it cannot fire; its slots, if it has any, are recorded as skipped
 */
public record Plan(
        Timetable timetable, long fingerprint, @Nullable String fault) {}
