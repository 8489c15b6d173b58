package dev.croniq.plugin.store;

import dev.croniq.plugin.model.Renames;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a schedule has got. It moves in the same commit as the fire or skip that moved it.
 *
 * @param fingerprint identifies the timetable, so that an edit is noticed after a restart
 * @param position every planned time up to this one is recorded
 * @param settled stretches whose planned times are never taken up again, even if the clock steps back; oldest first
 */
public record Cursor(
        String scheduleId,
        long fingerprint,
        Instant position,
        long fireCount,
        @Nullable Instant lastFiredAt,
        List<Stretch> settled) {

    /** Both ends are included. */
    public record Stretch(Instant from, Instant to) {}

    public Cursor renamed(Renames renames) {
        return new Cursor(renames.scheduleId(scheduleId), fingerprint, position, fireCount, lastFiredAt, settled);
    }
}
