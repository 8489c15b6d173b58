package dev.croniq.feature.schedules;

import dev.croniq.schedule.Timetable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * The times of an application's schedule that have been worked out on another thread, so that the scheduler never waits
 * for one. It follows one position. Questions about other times go to the schedule itself.
 */
public final class KnownTimes implements Timetable {
    /** Of a long catch-up only the first and the newest times are kept. The others are counted. */
    private static final int MOST_KEPT = 10_000;

    private final GuardedSchedule schedule;
    /** The times after {@link #position}, each with its number. */
    private NavigableMap<Instant, Long> times = new TreeMap<>();

    private Instant position = Instant.MAX;
    private Instant wanted = Instant.MIN;
    private boolean ended;
    private boolean working;

    public KnownTimes(GuardedSchedule schedule) {
        this.schedule = schedule;
    }

    @Override
    public synchronized boolean knows(Instant after, Instant until) {
        if (!after.equals(position) && !covers(after, after) && !times.containsKey(after)) {
            times = new TreeMap<>();
            ended = false;
            working = false;
        }
        position = after;
        wanted = until;
        boolean known = covers(after, until);
        if (!known && !working) {
            working = true;
            Map.Entry<Instant, Long> last = times.isEmpty() ? Map.entry(after, 0L) : times.lastEntry();
            NavigableMap<Instant, Long> into = times;
            schedule.walk(last.getKey(), time -> add(into, time));
        }
        times.headMap(after, true).clear();
        return known;
    }

    @Override
    public Optional<Instant> next(Instant after) {
        return answer(after, after, () -> Optional.ofNullable(times.higherKey(after)), () -> schedule.next(after));
    }

    @Override
    public List<Instant> newestFires(Instant after, Instant until, int limit) {
        return answer(
                after,
                until,
                () -> times.subMap(after, false, until, true).descendingKeySet().stream()
                        .limit(Math.min(limit, MOST_KEPT / 2))
                        .sorted()
                        .toList(),
                () -> schedule.newestFires(after, until, limit));
    }

    @Override
    public Optional<Span> slots(Instant after, Instant until) {
        return answer(
                after,
                until,
                () -> {
                    NavigableMap<Instant, Long> range = times.subMap(after, false, until, true);
                    return range.isEmpty()
                            ? Optional.empty()
                            : Optional.of(new Span(
                                    range.firstKey(),
                                    range.lastKey(),
                                    range.lastEntry().getValue()
                                            - range.firstEntry().getValue()
                                            + 1));
                },
                () -> schedule.slots(after, until));
    }

    @Override
    public String description() {
        return schedule.description();
    }

    /** @return whether the walk should go on */
    private synchronized boolean add(NavigableMap<Instant, Long> into, Optional<Instant> time) {
        if (into != times) {
            return false;
        }
        ended = time.isEmpty();
        time.ifPresent(
                at -> times.put(at, times.isEmpty() ? 1 : times.lastEntry().getValue() + 1));
        if (times.size() > MOST_KEPT) {
            times.remove(times.higherKey(times.firstKey()));
        }
        working = !covers(position, wanted);
        return working;
    }

    private boolean covers(Instant after, Instant until) {
        return !after.isBefore(position) && (ended || (!times.isEmpty() && until.isBefore(times.lastKey())));
    }

    private <T> T answer(Instant after, Instant until, Supplier<T> known, Supplier<T> otherwise) {
        synchronized (this) {
            if (covers(after, until)) {
                return known.get();
            }
        }
        return otherwise.get();
    }
}
