package dev.croniq.embedded;

import static java.util.Objects.requireNonNull;

import dev.croniq.schedule.Schedule;
import dev.croniq.schedule.Timetable;
import dev.croniq.schedule.Timetables;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps an application's schedule from harming the scheduler. It runs on a thread of its own; once it throws, hangs or
 * gives a senseless answer, it has no more fires.
 */
final class GuardedSchedule implements Timetable {
    private static final Logger LOG = LoggerFactory.getLogger(GuardedSchedule.class);
    private static final Instant END_OF_TIME = Instant.parse("9999-12-31T23:59:59Z");
    private static final int REMEMBERED = 16;
    /** The wait is counted in slices, so that a pause of the whole process is not held against the schedule. */
    private static final int WAIT_SLICES = 20;

    private static final long SLICE_MILLIS = 100;

    private final String jobKey;
    private final Timetable timetable;
    private final ExecutorService threads;
    /** A schedule that draws lots must name the same time to the scheduler as to whoever lists it. */
    private final NavigableMap<Instant, Optional<Instant>> answers = new TreeMap<>();

    private volatile @Nullable String fault;

    GuardedSchedule(String jobKey, Schedule schedule, ExecutorService threads) {
        this.jobKey = jobKey;
        this.timetable = Timetables.of(after -> storable(schedule.next(after), after));
        this.threads = threads;
    }

    Optional<String> fault() {
        return Optional.ofNullable(fault);
    }

    @Override
    public synchronized Optional<Instant> next(Instant after) {
        Optional<Instant> next = answers.computeIfAbsent(after, at -> ask(() -> timetable.next(at), Optional.empty()));
        if (answers.size() > REMEMBERED) {
            answers.pollFirstEntry();
        }
        return fault == null ? next : Optional.empty();
    }

    @Override
    public Optional<Slot> nextSlot(Instant after) {
        return next(after).map(at -> new Slot(at, null));
    }

    @Override
    public List<Instant> newestFires(Instant after, Instant until, int limit) {
        return ask(() -> timetable.newestFires(after, until, limit), List.of());
    }

    @Override
    public Optional<Span> slots(Instant after, Instant until) {
        return ask(() -> timetable.slots(after, until), Optional.empty());
    }

    @Override
    public String description() {
        return timetable.description();
    }

    /** Rounds up to the millisecond, which is all that a store keeps. */
    private static Optional<Instant> storable(Optional<Instant> answer, Instant after) {
        if (Thread.currentThread().isInterrupted()) {
            throw new IllegalStateException("given up");
        }
        return requireNonNull(answer, "it answered null")
                .filter(END_OF_TIME::isAfter)
                .map(at -> at.isAfter(after) ? at.plusNanos(999_999).truncatedTo(ChronoUnit.MILLIS) : at);
    }

    private <T> T ask(Callable<T> question, T none) {
        if (fault != null || threads.isShutdown()) {
            return none;
        }
        var answer = threads.submit(question);
        for (int slice = 0; slice < WAIT_SLICES; slice++) {
            try {
                return answer.get(SLICE_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                LOG.trace("The schedule of {} is slow", jobKey);
            } catch (ExecutionException e) {
                stop("its schedule failed: " + e.getCause(), e.getCause());
                return none;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return none;
            }
        }
        answer.cancel(true);
        stop("its schedule gave no answer within %d ms".formatted(WAIT_SLICES * SLICE_MILLIS), null);
        return none;
    }

    private void stop(String reason, @Nullable Throwable cause) {
        fault = reason;
        LOG.error("Job {} fires no more until it is declared again: {}", jobKey, reason, cause);
    }
}
