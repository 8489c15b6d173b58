package dev.croniq.schedule;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * A fixed delay. It has no slots, since each fire depends on when a run ends.
 *
 * @param open fires in each second in which the schedule's bounds, window and calendar let a run start
 */
record DelayTimetable(Duration delay, Timetable open, String description) implements Timetable {
    @Override
    public Optional<Instant> afterRun(Instant ended, Instant notBefore) {
        Instant due = Collections.max(List.of(ended.plus(delay), notBefore));
        return open.next(due.minusSeconds(1)).map(second -> second.isAfter(due) ? second : due);
    }

    @Override
    public Optional<Instant> next(Instant after) {
        return Optional.empty();
    }

    @Override
    public List<Instant> newestFires(Instant after, Instant until, int limit) {
        return List.of();
    }

    @Override
    public Optional<Span> slots(Instant after, Instant until) {
        return Optional.empty();
    }
}
