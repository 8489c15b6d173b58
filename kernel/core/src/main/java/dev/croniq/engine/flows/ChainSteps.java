package dev.croniq.engine.flows;

import dev.croniq.engine.catalog.LiveJobs;
import dev.croniq.engine.firing.EventSchedules;
import dev.croniq.engine.queue.Arrival;
import dev.croniq.engine.queue.Attempts;
import dev.croniq.engine.state.ActiveSchedule;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.Run;
import dev.croniq.engine.state.Stored;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.reports.ChainStep;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.Renames;
import dev.croniq.schedule.EventSchedule;
import dev.croniq.schedule.FanIns;
import dev.croniq.schedule.Round;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fires {@code after JOB…}, in the commit that holds the result which releases it. */
public final class ChainSteps {

    /** One runner's part of a fire that is still unfinished on others.
     *
     * @param slot set if the result is a backfill's
     * @param partOf the fire's planned time; null for a whole result that schema 2 stored, which is given to its round
     */
    record Heard(
            String jobKey,
            @Nullable BackfillSlot slot,
            @Nullable Instant partOf,
            State state) {}

    record Progress(List<Heard> heard) {}

    private final Time time;
    private final Journal journal;
    private final EventSchedules eventSchedules;

    /** By schedule id. */
    private final Map<String, List<Heard>> progress = new TreeMap<>();

    private final FanIns fanIns;

    public ChainSteps(
            Time time,
            Journal journal,
            EventSchedules eventSchedules,
            LiveJobs jobs,
            Attempts executions,
            Stored stored) {
        this.fanIns = new FanIns(new StepSurroundings(time, journal, eventSchedules, jobs, executions));
        stored.all(Kind.ROUND, Round.class).forEach(fanIns::restore);
        this.time = time;
        this.journal = journal;
        this.eventSchedules = eventSchedules;
        stored.each(Kind.CHAIN, Progress.class, (id, step) -> progress.put(id, step.heard()));
        journal.onRename.add(this::rename);
    }

    /** Answers whether a step that it released was refused. */
    public boolean follow(Run ended) {
        boolean refused = false;
        for (ActiveSchedule step : eventSchedules.following(ended.job.key())) {
            refused |= !ended.job.isDeleted() && tell(step, ended);
        }
        return refused;
    }

    /** All steps that are linked to this job, before or after it, by key. */
    public List<ChainStep> around(String jobKey) {
        Map<String, List<ChainStep>> byJob = new HashMap<>();
        for (ActiveSchedule active : eventSchedules.all()) {
            if (active.event instanceof EventSchedule.After after && !active.job.removed) {
                ChainStep step = new ChainStep(active.job.key(), after, fanIns.missing(active.id(), after));
                keysOf(step)
                        .forEach(key -> byJob.computeIfAbsent(key, none -> new ArrayList<>())
                                .add(step));
            }
        }
        Set<ChainStep> linked = new LinkedHashSet<>();
        for (Deque<String> open = new ArrayDeque<>(List.of(jobKey)); !open.isEmpty(); ) {
            byJob.getOrDefault(open.remove(), List.of()).stream()
                    .filter(linked::add)
                    .flatMap(ChainSteps::keysOf)
                    .forEach(open::add);
        }
        return linked.stream().sorted(Comparator.comparing(ChainStep::jobKey)).toList();
    }

    public void sweep() {
        forget((id, heard) -> {
            ActiveSchedule step = eventSchedules.find(id);
            if (step == null
                    || !(step.event instanceof EventSchedule.After after)
                    || !after.jobs().contains(heard.jobKey())) {
                return true;
            }
            if (heard.partOf() == null) {
                Instant at = heard.slot() == null ? time.wall() : heard.slot().at();
                fanIns.hear(id, after, heard.jobKey(), at, heard.state(), false);
            }
            return heard.partOf() == null;
        });
        fanIns.sweep(id -> Optional.ofNullable(eventSchedules.find(id))
                .map(step -> step.event instanceof EventSchedule.After after ? after : null));
    }

    void forget(BackfillSlot slot) {
        forget((id, heard) -> slot.equals(heard.slot()));
    }

    private void rename(Renames renames) {
        fanIns.rename(renames);
        Map.copyOf(progress).forEach((id, heard) -> {
            save(id, List.of());
            save(
                    renames.scheduleId(id),
                    heard.stream()
                            .map(one -> new Heard(renames.key(one.jobKey()), one.slot(), one.partOf(), one.state()))
                            .toList());
        });
    }

    private static Stream<String> keysOf(ChainStep step) {
        return Stream.concat(Stream.of(step.jobKey()), step.after().jobs().stream());
    }

    private boolean tell(ActiveSchedule step, Run ended) {
        if (ended.isBackfill() && step.job.isExternal()) {
            return false;
        }
        Execution run = ended.execution;
        List<Heard> heard = new ArrayList<>(heardBy(step.id()));
        State result = resultOfFire(ended, BackfillSlot.of(run), heard);
        save(step.id(), heard.stream().distinct().toList());
        return result != null
                && step.event instanceof EventSchedule.After after
                && fanIns.hear(
                                step.id(),
                                after,
                                run.jobKey(),
                                run.scheduledFor(),
                                result,
                                run.origin() == Execution.Origin.REPLAY)
                        .map(planned -> eventSchedules.fire(step, nextStep(step, run, planned)))
                        .orElse(false);
    }

    /** A fire that runs on several runners ends with the last of them, and has succeeded only if all did. */
    private static @Nullable State resultOfFire(Run ended, @Nullable BackfillSlot slot, List<Heard> heard) {
        Instant planned = ended.execution.scheduledFor();
        State state = ended.execution.state() == State.DEAD ? State.FAILED : ended.execution.state();
        if (ended.pinnedTo() == null) {
            return state;
        }
        Function<State, Heard> part = result -> new Heard(ended.job.key(), slot, planned, result);
        if (ended.job
                .runs()
                .anyMatch(other -> other.pinnedTo() != null
                        && !other.execution.state().finished()
                        && other.execution.scheduledFor().equals(planned)
                        && Objects.equals(BackfillSlot.of(other.execution), slot))) {
            heard.add(part.apply(state));
            return null;
        }
        boolean alike = true;
        for (State other : State.values()) {
            alike &= !heard.remove(part.apply(other)) || other == state;
        }
        return alike ? state : State.FAILED;
    }

    /** A step for another time than its backfill's slot is no part of that backfill. */
    private Arrival nextStep(ActiveSchedule step, Execution ended, Instant planned) {
        return Arrival.at(Execution.Origin.CHAIN, time.wall(), step.id())
                .with()
                .scheduledFor(planned)
                .parentId(ended.id())
                .overrides(Execution.Overrides.NONE.withBackfillId(
                        planned.equals(ended.scheduledFor()) ? ended.overrides().backfillId() : null))
                .build();
    }

    private void forget(BiPredicate<String, Heard> which) {
        for (String id : List.copyOf(progress.keySet())) {
            save(
                    id,
                    heardBy(id).stream().filter(heard -> !which.test(id, heard)).toList());
        }
    }

    private List<Heard> heardBy(String scheduleId) {
        return progress.getOrDefault(scheduleId, List.of());
    }

    private void save(String scheduleId, List<Heard> heard) {
        if (heard.equals(heardBy(scheduleId))) {
            return;
        }
        if (heard.isEmpty()) {
            progress.remove(scheduleId);
            journal.remove(Kind.CHAIN, scheduleId);
        } else {
            progress.put(scheduleId, heard);
            journal.save(Kind.CHAIN, scheduleId, new Progress(heard));
        }
    }
}
