package dev.croniq.feature.reports;

import dev.croniq.feature.reports.Chain.Link;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.store.History;
import dev.croniq.schedule.EventSchedule;
import dev.croniq.schedule.EventSchedule.Condition;
import dev.croniq.schedule.Timetable;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Picks the slots that a backfill runs, and notes what the engine must know of their history. It reads that a stretch at
 * a time, so a long range costs little memory.
 */
public final class BackfillPlan {
    private static final int MOST_SLOTS = 200_000;
    private static final int MOST_LETTERS = 20_000;
    private static final int SLOTS_AT_A_TIME = 500;
    private static final int EXECUTIONS_AT_A_TIME = 10_000;

    private final Slots slots = new Slots();
    private final History history;
    private final Duration retention;
    private final Worker worker;
    private final Job root;
    private final Chain chain;
    private final Slots range;
    private final boolean force;
    private final Instant now;

    /** From when on each job's history is whole. */
    private final Map<String, Instant> keptSince = new HashMap<>();

    /** Of the stretch at hand, oldest first. */
    private final Map<PlannedRun, List<Execution>> found = new HashMap<>();

    private int letterCount;

    /** @param force whether to run slots that succeeded, and those older than the kept history */
    public BackfillPlan(
            History history, Duration retention, Worker worker, Chain chain, Job root, Slots range, boolean force) {
        this.history = history;
        this.retention = retention;
        this.worker = worker;
        this.chain = chain;
        this.root = root;
        this.range = range;
        this.force = force;
        this.now = chain.asOf;
    }

    /** An external job runs elsewhere, and one that only waits for events has no slots. */
    public static boolean isPossibleFor(JobReport job) {
        return job.job().external() == null
                && job.schedules().stream()
                        .anyMatch(schedule -> ScheduleViews.isOn(schedule)
                                && EventSchedule.of(schedule.definition().value()) == null);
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
                throw tooMany(MOST_SLOTS + " slots", fire.get());
            }
            fires.add(fire.get());
        }
        if (fires.size() == 0) {
            throw OperationException.invalid(
                    "no_slots",
                    "from",
                    "job '%s' has no planned time in that range; for a step of a chain, backfill the job that it follows"
                            .formatted(job.job().key()));
        }
        return fires;
    }

    /**
     * Unless forced, it leaves out the slots that succeeded, and those that wait or run. One whose chain failed or stopped
     * further down goes on from there.
     */
    public Future<Slots> choose() {
        return keptSince(root).compose(since -> {
            if (!force && root.mode() == Job.Mode.EPHEMERAL) {
                throw historyGone("an ephemeral job keeps no history");
            }
            if (!force && range.get(0).isBefore(since)) {
                throw historyGone(
                        "the job's history before %s is not kept".formatted(since.truncatedTo(ChronoUnit.SECONDS)));
            }
            return sift(0, SLOTS_AT_A_TIME).map(slots);
        });
    }

    private Future<Void> sift(int start, int count) {
        int end = Math.min(range.size(), start + count);
        if (start == end) {
            return Future.succeededFuture();
        }
        return worker.offLoop(() -> timesByJob(start, end)).compose(this::read).compose(complete -> {
            if (!complete && count > 1) {
                return sift(start, count / 2);
            }
            return worker.offLoop(() -> {
                        IntStream.range(start, end).mapToObj(range::get).forEach(this::plan);
                        return end;
                    })
                    .compose(next -> sift(next, Math.min(SLOTS_AT_A_TIME, 2 * count)));
        });
    }

    /** The planned times that these slots have to do with: their own, their steps', and those of what else the steps follow. */
    private Map<String, SortedSet<Instant>> timesByJob(int start, int end) {
        chain.forgetTimes();
        Map<String, SortedSet<Instant>> times = new HashMap<>();
        for (int index = start; index < end; index++) {
            PlannedRun first = new PlannedRun(root.key(), range.get(index));
            Stream.concat(
                            Stream.of(first),
                            chain.after(List.of(first), any -> true).stream()
                                    .flatMap(link -> Stream.concat(Stream.of(link.step()), link.inputs().stream())))
                    .forEach(run -> times.computeIfAbsent(run.job(), none -> new TreeSet<>())
                            .add(run.at()));
        }
        return times;
    }

    /** Answers whether all of it fitted. */
    private Future<Boolean> read(Map<String, SortedSet<Instant>> times) {
        found.clear();
        Future<Boolean> whole = Future.succeededFuture(true);
        for (var job : times.entrySet()) {
            String key = job.getKey();
            whole = whole.compose(soFar -> chain.job(key)
                    .map(report -> keptSince(report.job()))
                    .orElse(Future.succeededFuture(now))
                    .compose(since -> history.plannedFor(
                            key, job.getValue().first(), job.getValue().last(), EXECUTIONS_AT_A_TIME))
                    .map(executions -> {
                        found.putAll(executions.stream()
                                .filter(run -> job.getValue().contains(run.scheduledFor()))
                                .collect(Collectors.groupingBy(run -> new PlannedRun(key, run.scheduledFor()))));
                        return soFar && executions.size() < EXECUTIONS_AT_A_TIME;
                    }));
        }
        return whole;
    }

    private Future<Instant> keptSince(Job job) {
        Instant known = keptSince.get(job.key());
        return known != null
                ? Future.succeededFuture(known)
                : KeptHistory.since(job, history, retention, now).map(since -> {
                    keptSince.put(job.key(), since);
                    return since;
                });
    }

    private void plan(Instant slot) {
        PlannedRun first = new PlannedRun(root.key(), slot);
        boolean whole = force || !isTakenCareOf(first);
        List<PlannedRun> starts = whole ? List.of(first) : stepsToStart(first);
        if (starts.isEmpty()) {
            return;
        }
        List<Link> ahead = chain.after(starts, any -> true);
        Set<PlannedRun> again = new LinkedHashSet<>(starts);
        ahead.forEach(link -> again.add(link.step()));
        Stream<Slots.Related> steps =
                whole ? Stream.empty() : starts.stream().map(run -> Slots.Related.of(run, slot, null));
        Stream<Slots.Related> standing = ahead.stream()
                .flatMap(link -> link.inputs().stream())
                .distinct()
                .filter(run -> !again.contains(run) && resultOf(run) != null)
                .map(run -> Slots.Related.of(run, slot, resultOf(run)));
        List<Slots.Letter> letters = Slots.Letter.of(again.stream().flatMap(run -> executions(run).stream()));
        letterCount += letters.size();
        if (letterCount > MOST_LETTERS && slots.size() > 0) {
            throw tooMany(MOST_LETTERS + " runs that left a dead letter", slot);
        }
        slots.add(slot, Stream.concat(steps, standing).toList(), letters);
    }

    /** Those that are due, but for any that another of them leads to. */
    private List<PlannedRun> stepsToStart(PlannedRun first) {
        List<PlannedRun> due = new ArrayList<>(afterSuccessOf(List.of(first))
                .filter(this::isDue)
                .map(Link::step)
                .distinct()
                .toList());
        due.removeAll(afterSuccessOf(due).map(Link::step).toList());
        return due;
    }

    private Stream<Link> afterSuccessOf(List<PlannedRun> runs) {
        return chain.after(runs, link -> link.after().on() != Condition.FAILURE).stream();
    }

    /** A step is due if it failed, or if it never ran though all was there for it: it was skipped, or did not exist yet. */
    private boolean isDue(Link link) {
        PlannedRun step = link.step();
        Job job = chain.job(step.job()).orElseThrow().job();
        if (job.external() != null) {
            return false;
        }
        if (!executions(step).isEmpty()) {
            return !isTakenCareOf(step);
        }
        return job.mode() != Job.Mode.EPHEMERAL
                && !step.at().isBefore(keptSince.getOrDefault(step.job(), now))
                && link.inputs().size() == link.after().jobs().size()
                && link.inputs().stream().allMatch(run -> link.after().on().isMetBy(resultOf(run)) && hadEnded(run))
                && chain.isOpen(link);
    }

    /** One that has ended since may have released its step after that step's history was read. */
    private boolean hadEnded(PlannedRun run) {
        return lastAttempts(run).stream()
                .allMatch(last -> last.outcome() != null && !last.outcome().at().isAfter(now));
    }

    private boolean isTakenCareOf(PlannedRun run) {
        return !executions(run).isEmpty()
                && lastAttempts(run).stream()
                        .allMatch(last ->
                                last.state() == State.COMPLETED || !last.state().finished());
    }

    /** As a step would have heard it. Null if it has not run, has not ended, or was cancelled. */
    private @Nullable State resultOf(PlannedRun run) {
        Set<State> states = lastAttempts(run).stream().map(Execution::state).collect(Collectors.toSet());
        if (states.isEmpty()
                || states.contains(State.CANCELLED)
                || !states.stream().allMatch(State::finished)) {
            return null;
        }
        return states.equals(Set.of(State.COMPLETED)) ? State.COMPLETED : State.FAILED;
    }

    private Collection<Execution> lastAttempts(PlannedRun run) {
        return ChainRound.lastAttempts(executions(run));
    }

    private List<Execution> executions(PlannedRun run) {
        return found.getOrDefault(run, List.of());
    }

    private static OperationException tooMany(String limit, Instant reached) {
        return OperationException.invalid(
                "too_many",
                "to",
                "a backfill takes at most %s, and this one has that many before %s; split the range"
                        .formatted(limit, reached));
    }

    private static OperationException historyGone(String cause) {
        return OperationException.conflict(
                "history_gone",
                cause + ", so those slots may have succeeded already; force the backfill to run every slot");
    }
}
