package dev.croniq.engine.flows;

import dev.croniq.engine.firing.EventSchedules;
import dev.croniq.engine.queue.Arrival;
import dev.croniq.engine.state.ActiveSchedule;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.Run;
import dev.croniq.engine.state.Stored;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.reports.ChainStep;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.schedule.EventSchedule;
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
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fires {@code after JOB…}, in the commit that holds the result which releases it. */
public final class ChainSteps {

    /**
     * A result that a step has heard of, and keeps until the others that it needs have come.
     *
     * @param slot set if the result is a backfill's, whose slots each go down the chain on their own
     * @param partOf set while the fire of this planned time is still unfinished on other runners
     */
    record Heard(
            String jobKey,
            @Nullable BackfillSlot slot,
            @Nullable Instant partOf,
            State state) {}

    record Progress(List<Heard> heard) {}

    private final Time time;
    private final Journal journal;
    private final EventSchedules cues;

    /** By schedule id. */
    private final Map<String, List<Heard>> progress = new TreeMap<>();

    public ChainSteps(Time time, Journal journal, EventSchedules cues, Stored stored) {
        this.time = time;
        this.journal = journal;
        this.cues = cues;
        stored.each(Kind.CHAIN, Progress.class, (id, step) -> progress.put(id, step.heard()));
    }

    public void follow(Run ended) {
        Set<ActiveSchedule> steps = cues.following(ended.job.key());
        if (!steps.isEmpty() && !ended.job.isDeleted()) {
            steps.forEach(step -> tell(step, ended));
        }
    }

    /** All steps that are linked to this job, before or after it, by key. */
    public List<ChainStep> around(String jobKey) {
        Map<String, List<ChainStep>> byJob = new HashMap<>();
        for (ActiveSchedule alarm : cues.all()) {
            if (alarm.cue instanceof EventSchedule.After after && !alarm.job.removed) {
                ChainStep step = new ChainStep(alarm.job.key(), after, missing(alarm, heardBy(alarm.id()), null));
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

    /** Forgets what was heard from jobs that are no longer followed. */
    public void sweep() {
        Set<String> held = cues.ofRetiredJobs.get();
        forget((id, heard) -> {
            ActiveSchedule step = cues.find(id);
            return step == null
                    ? !held.contains(id)
                    : !cues.following(heard.jobKey()).contains(step);
        });
    }

    void forget(BackfillSlot slot) {
        forget((id, heard) -> slot.equals(heard.slot()));
    }

    private static Stream<String> keysOf(ChainStep step) {
        return Stream.concat(Stream.of(step.jobKey()), step.after().jobs().stream());
    }

    private void tell(ActiveSchedule step, Run ended) {
        if (ended.isBackfill() && step.job.isExternal()) {
            return;
        }
        List<Heard> heard = new ArrayList<>(heardBy(step.id()));
        BackfillSlot slot = BackfillSlot.of(ended.execution);
        State result = resultOfFire(ended, slot, heard);
        if (result != null && step.cue instanceof EventSchedule.After after && meets(result, after.on())) {
            heard.add(new Heard(ended.job.key(), slot, null, result));
            if (missing(step, heard, slot).isEmpty()) {
                heard.removeIf(earlier -> earlier.partOf() == null && Objects.equals(earlier.slot(), slot));
                cues.fire(step, nextStep(step, ended.execution));
            }
        }
        save(step.id(), heard.stream().distinct().toList());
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

    /** A cancel meets no condition: whoever stops a step means to stop the chain. */
    private static boolean meets(State result, EventSchedule.Condition on) {
        return switch (on) {
            case SUCCESS -> result == State.COMPLETED;
            case FAILURE -> result == State.FAILED;
            case ALWAYS -> result != State.CANCELLED;
        };
    }

    private static List<String> missing(ActiveSchedule step, List<Heard> heard, @Nullable BackfillSlot slot) {
        return EventSchedule.jobsBefore(step.definition.value()).stream()
                .filter(key -> heard.stream()
                        .noneMatch(one ->
                                one.jobKey().equals(key) && one.partOf() == null && Objects.equals(one.slot(), slot)))
                .toList();
    }

    private Arrival nextStep(ActiveSchedule step, Execution ended) {
        return Arrival.at(Execution.Origin.CHAIN, time.wall(), step.id())
                .with()
                .scheduledFor(ended.scheduledFor())
                .parentId(ended.id())
                .overrides(Execution.Overrides.NONE.withBackfillId(
                        ended.overrides().backfillId()))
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
