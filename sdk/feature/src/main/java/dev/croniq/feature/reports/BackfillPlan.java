package dev.croniq.feature.reports;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.store.History;
import dev.croniq.schedule.Timetable;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks the slots that a backfill runs. It reads the history a stretch at a time, so a long range costs little memory. */
public final class BackfillPlan {
    private static final int MOST_SLOTS = 200_000;
    private static final int SLOTS_AT_A_TIME = 500;
    private static final int EXECUTIONS_AT_A_TIME = 10_000;

    private final Slots slots = new Slots();

    private final History history;
    private final String jobKey;
    private final Slots range;

    private final List<ChainStep> chain;

    /** The steps that a success of the job leads to. */
    private final List<String> steps;

    private BackfillPlan(History history, String jobKey, List<ChainStep> chain, Slots range) {
        this.chain = chain;
        this.steps = List.copyOf(following(List.of(jobKey)));
        this.history = history;
        this.jobKey = jobKey;
        this.range = range;
    }

    /** Every fire of the job's present schedules from one time to another, both included. */
    public static Slots firesOf(JobReport job, Instant from, Instant to) {
        List<Timetable> timetables = job.schedules().stream()
                .filter(schedule -> schedule.fault() == null)
                .map(ScheduleReport::timetable)
                .toList();
        Function<Instant, Optional<Instant>> next = after -> timetables.stream()
                .flatMap(timetable -> timetable.next(after).stream())
                .min(Comparator.naturalOrder());
        Slots fires = new Slots();
        for (Optional<Instant> fire = next.apply(from.minusNanos(1));
                fire.isPresent() && !fire.get().isAfter(to);
                fire = fire.flatMap(next)) {
            if (fires.size() == MOST_SLOTS) {
                throw OperationException.invalid(
                        "too_many",
                        "to",
                        "a backfill takes at most %d slots, and this one has that many before %s; split the range"
                                .formatted(MOST_SLOTS, fire.get()));
            }
            fires.add(fire.get());
        }
        return fires;
    }

    /** Leaves out the slots that succeeded, and those that wait or run. One that failed further down goes on from there. */
    public static Future<Slots> stillToRun(History history, String jobKey, List<ChainStep> chain, Slots range) {
        BackfillPlan plan = new BackfillPlan(history, jobKey, chain, range);
        return plan.sift(0, SLOTS_AT_A_TIME).map(plan.slots);
    }

    private Future<Void> sift(int start, int count) {
        int end = Math.min(range.size(), start + count);
        if (start == end) {
            return Future.succeededFuture();
        }
        Instant from = range.get(start);
        Instant to = range.get(end - 1);
        List<String> jobs = Stream.concat(Stream.of(jobKey), steps.stream()).toList();
        List<Instant> times = IntStream.range(start, end).mapToObj(range::get).toList();
        Map<String, Set<Instant>> undone = new HashMap<>();
        Future<Boolean> whole = Future.succeededFuture(true);
        for (String job : jobs) {
            whole = whole.compose(soFar -> history.plannedFor(job, from, to, EXECUTIONS_AT_A_TIME)
                    .compose(found -> history.skips(job, from, to, EXECUTIONS_AT_A_TIME)
                            .map(skips -> {
                                undone.put(job, undone(job, times, found, skips));
                                return soFar && found.size() < EXECUTIONS_AT_A_TIME;
                            })));
        }
        return whole.compose(complete -> {
            if (!complete && count > 1) {
                return sift(start, count / 2);
            }
            for (Instant slot : times) {
                List<String> failed = new ArrayList<>(jobs);
                failed.removeIf(job -> !undone.getOrDefault(job, Set.of()).contains(slot));
                if (failed.contains(jobKey)) {
                    slots.add(slot, List.of());
                } else if (!failed.isEmpty()) {
                    failed.removeAll(following(failed));
                    slots.add(slot, failed);
                }
            }
            return sift(end, SLOTS_AT_A_TIME);
        });
    }

    /** A step that has no run for a slot was never meant to have one, unless there was no room for it. */
    private Set<Instant> undone(String job, List<Instant> times, List<Execution> found, List<Skip> skips) {
        Map<Instant, List<Execution>> bySlot = found.stream().collect(Collectors.groupingBy(Execution::scheduledFor));
        return times.stream()
                .filter(slot -> !isTakenCareOf(bySlot.get(slot)))
                .filter(slot -> job.equals(jobKey)
                        || bySlot.containsKey(slot)
                        || skips.stream()
                                .anyMatch(skip -> skip.reason() == Skip.Reason.QUEUE_FULL
                                        && !slot.isBefore(skip.from())
                                        && !slot.isAfter(skip.to())))
                .collect(Collectors.toSet());
    }

    private Set<String> following(List<String> jobs) {
        Set<String> found = new LinkedHashSet<>();
        for (Deque<String> open = new ArrayDeque<>(jobs); !open.isEmpty(); ) {
            String job = open.remove();
            chain.stream()
                    .filter(step -> step.after().jobs().contains(job)
                            && step.after().on().isMetBy(Execution.State.COMPLETED))
                    .map(ChainStep::jobKey)
                    .filter(found::add)
                    .forEach(open::add);
        }
        return found;
    }

    /** A fire that ran on several runners must have succeeded on each. */
    private static boolean isTakenCareOf(@Nullable List<Execution> ofSlot) {
        return ofSlot != null
                && !ofSlot.stream()
                        .collect(Collectors.toMap(
                                execution ->
                                        requireNonNullElse(execution.overrides().runnerId(), ""),
                                execution -> execution.state() == Execution.State.COMPLETED
                                        || !execution.state().finished(),
                                Boolean::logicalOr))
                        .containsValue(false);
    }
}
