package dev.croniq.schedule;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The timetable of a written schedule. Gates judge a time before the spread shifts it, so that spreading loses no fire;
 * the bounds judge it afterwards.
 *
 * @param offset the job's share of the spread
 * @param first the earliest planned time that the bounds allow
 * @param last the latest
 */
record PlannedTimetable(Times times, List<Gate> gates, long offset, long first, long last, Plan plan)
        implements Timetable {
    /** Timetables run from 1970 to the end of 9999. */
    static final long END = 253_402_300_799L;

    /** Enough for a year's days and windows. What lies beyond is one part. */
    private static final int MOST_LOOKS = 2_000;

    @Override
    public Optional<Instant> next(Instant after) {
        long fire = nextFire(lower(after), last);
        return fire == Times.NONE ? Optional.empty() : Optional.of(instant(fire));
    }

    @Override
    public Optional<Slot> nextSlot(Instant after) {
        long time = times.next(lower(after));
        return time > last ? Optional.empty() : Optional.of(new Slot(instant(time), closedBy(time)));
    }

    @Override
    public List<Slot> parts(Instant after, Instant until) {
        Deque<Slot> parts = new ArrayDeque<>();
        long end = upper(until);
        long time = times.next(lower(after));
        for (int looks = 0; time <= end; looks++) {
            long reached = end;
            String closedBy;
            if (looks < MOST_LOOKS) {
                closedBy = closedBy(time);
                for (Gate gate : gates) {
                    reached = Math.min(reached, gate.sameUntil(time) - 1);
                }
            } else {
                closedBy = nextFire(time - 1, end) == Times.NONE ? "its calendar or window" : null;
            }
            if (!parts.isEmpty() && Objects.equals(parts.getLast().closedBy(), closedBy)) {
                parts.removeLast();
            }
            parts.add(new Slot(instant(reached), closedBy));
            time = times.next(reached);
        }
        return List.copyOf(parts);
    }

    private @Nullable String closedBy(long time) {
        for (Gate gate : gates) {
            if (gate.closedUntil(time) != time) {
                return gate.closedBy(time);
            }
        }
        return null;
    }

    @Override
    public List<Instant> newestFires(Instant after, Instant until, int limit) {
        List<Instant> fires = new ArrayList<>();
        long end = upper(until);
        while (fires.size() < limit) {
            long latest = end;
            long fire = Times.last(from -> nextFire(from, latest), lower(after), latest);
            if (fire == Times.NONE) {
                break;
            }
            fires.add(instant(fire));
            end = fire - 1;
        }
        Collections.reverse(fires);
        return fires;
    }

    @Override
    public Optional<Span> slots(Instant after, Instant until) {
        long from = lower(after);
        long newest = Times.last(times::next, from, upper(until));
        return newest == Times.NONE
                ? Optional.empty()
                : Optional.of(new Span(instant(times.next(from)), instant(newest), times.count(from, newest)));
    }

    @Override
    public String description() {
        return plan.description();
    }

    /** The first planned time of a range at which all gates are open, or {@link Times#NONE}. */
    long nextFire(long after, long until) {
        long time = times.next(after);
        long limit = time > until ? until : Math.min(until, Days.horizon(time / Times.DAY) * Times.DAY);
        while (time <= limit) {
            long open = time;
            for (int gate = 0; gate < gates.size() && open == time; gate++) {
                open = gates.get(gate).closedUntil(time);
            }
            if (open == time) {
                return time;
            }
            time = open > limit ? Times.NONE : times.next(open - 1);
        }
        return Times.NONE;
    }

    private long lower(Instant after) {
        return Math.max(first - 1, Math.min(END, after.getEpochSecond()) - offset);
    }

    private long upper(Instant until) {
        return Math.min(last, until.getEpochSecond() - offset);
    }

    private Instant instant(long time) {
        return Instant.ofEpochSecond(time + offset);
    }

    static long ceiling(Instant at) {
        return at.getEpochSecond() + (at.equals(at.truncatedTo(ChronoUnit.SECONDS)) ? 0 : 1);
    }
}
