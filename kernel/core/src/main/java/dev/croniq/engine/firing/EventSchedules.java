package dev.croniq.engine.firing;

import dev.croniq.engine.queue.Arrival;
import dev.croniq.engine.state.ActiveSchedule;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Time;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.Skip;
import dev.croniq.schedule.ChainGraph;
import dev.croniq.schedule.EventSchedule;
import dev.croniq.schedule.Timetable;
import dev.croniq.schedule.Timetable.Slot;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The schedules that wait for something to happen. The cursor of each tells since when it has been listening. */
public final class EventSchedules {
    private final Time time;
    private final Journal journal;
    private final SchedulePlans calendars;
    private final Admission admission;

    /** By schedule id. */
    private final Map<String, ActiveSchedule> alarms = new TreeMap<>();

    /** By the key of a job that they follow. */
    private final Map<String, Set<ActiveSchedule>> followers = new HashMap<>();

    private final ChainGraph graph = new ChainGraph();
    /** The journal's count of changes to definitions, when all faults were last worked out. */
    private long faultsAsOf = -1;

    /** The ids of the schedules that may return, though a restart has left them unknown here. */
    public Supplier<Set<String>> ofRetiredJobs = Set::of;

    public EventSchedules(Time time, Journal journal, SchedulePlans calendars, Admission admission) {
        this.time = time;
        this.journal = journal;
        this.calendars = calendars;
        this.admission = admission;
    }

    public void add(ActiveSchedule alarm) {
        if (alarm.cue != null) {
            alarms.put(alarm.id(), alarm);
        }
        if (alarm.cue instanceof EventSchedule.After after) {
            graph.add(alarm.definition.value());
            after.jobs()
                    .forEach(key -> followers
                            .computeIfAbsent(key, none -> new LinkedHashSet<>())
                            .add(alarm));
        }
    }

    public void remove(ActiveSchedule alarm) {
        alarms.remove(alarm.id());
        if (alarm.cue instanceof EventSchedule.After after) {
            graph.remove(alarm.definition.value());
            after.jobs()
                    .forEach(key -> followers.computeIfPresent(key, (same, steps) -> {
                        steps.remove(alarm);
                        return steps.isEmpty() ? null : steps;
                    }));
        }
    }

    /** After a pause: what happened meanwhile must not fire when word of it arrives. */
    public void listenFromNow(JobEntry job) {
        job.alarms.stream().filter(alarm -> alarm.cue != null).forEach(alarm -> {
            alarm.moveTo(time.wall());
            journal.save(alarm);
        });
    }

    @Nullable
    public ActiveSchedule find(String scheduleId) {
        return alarms.get(scheduleId);
    }

    public Collection<ActiveSchedule> all() {
        return alarms.values();
    }

    public Set<ActiveSchedule> following(String jobKey) {
        return followers.getOrDefault(jobKey, Set.of());
    }

    public void noteFaults(Predicate<String> isJob) {
        if (faultsAsOf != journal.definitionChanges()) {
            faultsAsOf = journal.definitionChanges();
            alarms.values().forEach(alarm -> noteFault(alarm, isJob));
        }
    }

    public void noteFault(ActiveSchedule alarm, Predicate<String> isJob) {
        alarm.chainFault = alarm.cue == null ? null : fault(alarm.definition.value(), isJob);
    }

    /** Why a step of a chain cannot fire as the jobs stand. */
    @Nullable
    public String fault(ScheduleDefinition step, Predicate<String> isJob) {
        return EventSchedule.jobsBefore(step).stream()
                .filter(isJob.negate())
                .findFirst()
                .map("it follows '%s', and there is no such job"::formatted)
                .or(() -> graph.cycleWith(step))
                .orElse(null);
    }

    /** Maintenance skips nothing here, since a cue does not come again: the execution waits for its end. Answers whether the job's queue refused it. */
    public boolean fire(ActiveSchedule alarm, Arrival fire) {
        ScheduleDefinition schedule = alarm.definition.value();
        Optional<Slot> gate = calendars
                .gates(schedule)
                .nextSlot(fire.fireAt().minusSeconds(1))
                .filter(slot -> !slot.at().isAfter(fire.fireAt()));
        if (gate.isEmpty()) {
            return false;
        }
        Slot slot = new Slot(
                fire.fireAt(), graph.cycleWith(schedule).orElse(gate.get().closedBy()));
        // A pause holds the step of a backfill, where it would skip any other.
        Objection objection =
                fire.overrides().backfillId() == null ? Objection.toJob(alarm, slot) : Objection.ifClosed(alarm, slot);
        boolean started = admission.admit(alarm, fire, objection);
        alarm.lastCue = fire.scheduledFor();
        journal.save(alarm);
        return !started && objection == null;
    }

    public void skipIncomplete(ActiveSchedule step, Instant at, String reason) {
        admission.skip(
                step, step.job.whole, new Timetable.Span(at, at, 1), new Objection(Skip.Reason.INCOMPLETE, reason));
        step.lastCue = at;
    }
}
