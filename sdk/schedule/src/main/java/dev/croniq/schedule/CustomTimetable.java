package dev.croniq.schedule;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A program's own schedule. It may count from whatever time it is given, so ranges are walked, never bisected. */
record CustomTimetable(Schedule schedule) implements Timetable {
    @Override
    public Optional<Instant> next(Instant after) {
        Optional<Instant> next = schedule.next(after);
        if (next.isPresent() && !next.get().isAfter(after)) {
            throw ScheduleException.schedule("a custom schedule answered " + next.get()
                    + " when asked for a time after " + after + "; it must answer a later time, or none");
        }
        return next;
    }

    @Override
    public List<Instant> newestFires(Instant after, Instant until, int limit) {
        Deque<Instant> newest = new ArrayDeque<>();
        fires(after, until).forEach(fire -> {
            newest.addLast(fire);
            if (newest.size() > limit) {
                newest.removeFirst();
            }
        });
        return List.copyOf(newest);
    }

    @Override
    public Optional<Span> slots(Instant after, Instant until) {
        return fires(after, until)
                .map(fire -> new Span(fire, fire, 1))
                .reduce((earlier, later) -> new Span(earlier.first(), later.last(), earlier.count() + later.count()));
    }

    @Override
    public String description() {
        return "at times that the application computes";
    }

    private Stream<Instant> fires(Instant after, Instant until) {
        return Stream.iterate(
                        next(after),
                        fire -> fire.isPresent() && !fire.get().isAfter(until),
                        fire -> fire.flatMap(this::next))
                .map(Optional::orElseThrow);
    }
}
