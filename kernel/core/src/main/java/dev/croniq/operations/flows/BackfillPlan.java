package dev.croniq.operations.flows;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.engine.flows.Slots;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.ScheduleReport;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.store.History;
import dev.croniq.schedule.Timetable;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Picks the slots that a backfill runs. It reads the history a stretch at a time, so a long range costs little memory. */
final class BackfillPlan {
    private static final int MOST_SLOTS = 200_000;
    private static final int SLOTS_AT_A_TIME = 500;
    private static final int EXECUTIONS_AT_A_TIME = 10_000;

    private final Slots slots = new Slots();

    private final History history;
    private final String jobKey;
    private final Slots range;

    private BackfillPlan(History history, String jobKey, Slots range) {
        this.history = history;
        this.jobKey = jobKey;
        this.range = range;
    }

    /** Every fire of the job's present schedules from one time to another, both included. */
    static Slots firesOf(JobReport job, Instant from, Instant to) {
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

    /** Leaves out the slots that succeeded, and those that wait or run. */
    static Future<Slots> stillToRun(History history, String jobKey, Slots range) {
        BackfillPlan plan = new BackfillPlan(history, jobKey, range);
        return plan.sift(0, SLOTS_AT_A_TIME).map(plan.slots);
    }

    private Future<Void> sift(int start, int count) {
        int end = Math.min(range.size(), start + count);
        if (start == end) {
            return Future.succeededFuture();
        }
        return history.plannedFor(jobKey, range.get(start), range.get(end - 1), EXECUTIONS_AT_A_TIME)
                .compose(found -> {
                    if (found.size() == EXECUTIONS_AT_A_TIME && count > 1) {
                        return sift(start, count / 2);
                    }
                    Map<Instant, List<Execution>> bySlot =
                            found.stream().collect(Collectors.groupingBy(Execution::scheduledFor));
                    IntStream.range(start, end)
                            .mapToObj(range::get)
                            .filter(slot -> !isTakenCareOf(bySlot.get(slot)))
                            .forEach(slots::add);
                    return sift(end, SLOTS_AT_A_TIME);
                });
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
