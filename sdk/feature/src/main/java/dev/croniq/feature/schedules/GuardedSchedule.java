package dev.croniq.feature.schedules;

import static java.util.Objects.requireNonNull;

import dev.croniq.schedule.Schedule;
import dev.croniq.schedule.Timetable;
import dev.croniq.schedule.Timetables;
import io.vertx.core.Context;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps an application's schedule from harming the scheduler. It runs on a thread of its own; once it throws, hangs or
 * gives a senseless answer, it has no more fires. An event loop never waits for it, and gets no answer instead.
 */
public final class GuardedSchedule implements Timetable {
    private static final Logger LOG = LoggerFactory.getLogger(GuardedSchedule.class);
    private static final Instant END_OF_TIME = Instant.parse("9999-12-31T23:59:59Z");
    private static final int REMEMBERED = 16;
    /** The wait is counted in slices, so that a pause of the whole process is not held against the schedule. */
    private static final int WAIT_SLICES = 20;

    private static final long SLICE_MILLIS = 100;

    private final String jobKey;
    private final Schedule schedule;
    private final Timetable timetable = Timetables.of(this::remembered);
    private final ExecutorService threads;
    /** A schedule that draws lots must name the same time to the scheduler as to whoever lists it. */
    private final Map<Instant, Optional<Instant>> answers = new LinkedHashMap<>();

    private volatile @Nullable String fault;

    public GuardedSchedule(String jobKey, Schedule schedule, ExecutorService threads) {
        this.jobKey = jobKey;
        this.schedule = schedule;
        this.threads = threads;
    }

    public Optional<String> fault() {
        return Optional.ofNullable(fault);
    }

    /** Returns at once, and hands over each later time until the reader has enough. The last is none if they end. */
    void walk(Instant after, Predicate<Optional<Instant>> reader) {
        Callable<Boolean> walk = () -> {
            Optional<Instant> time = timetable.next(after);
            while (fault == null && reader.test(time)) {
                time = time.flatMap(timetable::next);
            }
            return fault == null;
        };
        try {
            threads.execute(() -> {
                if (!ask(walk, false)) {
                    var unused = reader.test(Optional.empty());
                }
            });
        } catch (RejectedExecutionException closed) {
            LOG.trace("The schedule of {} is closed", jobKey);
        }
    }

    @Override
    public Optional<Instant> next(Instant after) {
        return ask(() -> timetable.next(after), Optional.empty());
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

    private Optional<Instant> remembered(Instant after) {
        Optional<Instant> fresh = storable(schedule.next(after), after);
        synchronized (answers) {
            Optional<Instant> first = answers.computeIfAbsent(after, same -> fresh);
            if (answers.size() > REMEMBERED) {
                answers.remove(answers.keySet().iterator().next());
            }
            return first;
        }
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
        if (fault != null || threads.isShutdown() || Context.isOnEventLoopThread()) {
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
        stop("its schedule gave no answer within %d ms".formatted(WAIT_SLICES * SLICE_MILLIS), null);
        answer.cancel(true);
        return none;
    }

    private synchronized void stop(String reason, @Nullable Throwable cause) {
        if (fault == null) {
            fault = reason;
            LOG.error("Job {} fires no more until it is declared again: {}", jobKey, reason, cause);
        }
    }
}
