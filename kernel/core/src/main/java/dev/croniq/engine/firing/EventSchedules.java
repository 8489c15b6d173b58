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
    private final Map<String, ActiveSchedule> schedules = new TreeMap<>();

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

    public void add(ActiveSchedule active) {
        if (active.event != null) {
            schedules.put(active.id(), active);
        }
        if (active.event instanceof EventSchedule.After after) {
            graph.add(active.definition.value());
            after.jobs()
                    .forEach(key -> followers
                            .computeIfAbsent(key, none -> new LinkedHashSet<>())
                            .add(active));
        }
    }

    public void remove(ActiveSchedule active) {
        schedules.remove(active.id());
        if (active.event instanceof EventSchedule.After after) {
            graph.remove(active.definition.value());
            after.jobs()
                    .forEach(key -> followers.computeIfPresent(key, (same, steps) -> {
                        steps.remove(active);
                        return steps.isEmpty() ? null : steps;
                    }));
        }
    }

    /** After a pause: what happened meanwhile must not fire when word of it arrives. */
    public void listenFromNow(JobEntry job) {
        job.schedules.stream()
                .filter(active -> active.event != null && !active.hasDelay())
                .forEach(active -> {
                    active.moveTo(time.wall());
                    journal.save(active);
                });
    }

    @Nullable
    public ActiveSchedule find(String scheduleId) {
        return schedules.get(scheduleId);
    }

    public Collection<ActiveSchedule> all() {
        return schedules.values();
    }

    public Set<ActiveSchedule> following(String jobKey) {
        return followers.getOrDefault(jobKey, Set.of());
    }

    public void noteFaults(Predicate<String> isJob) {
        if (faultsAsOf != journal.definitionChanges()) {
            faultsAsOf = journal.definitionChanges();
            schedules.values().forEach(active -> noteFault(active, isJob));
        }
    }

    public void noteFault(ActiveSchedule active, Predicate<String> isJob) {
        active.chainFault = active.event == null ? null : fault(active.definition.value(), isJob);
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

    /** Maintenance skips nothing here, since an event does not come again: the execution waits for its end. Answers whether a full queue or a fault refused it. */
    public boolean fire(ActiveSchedule active, Arrival fire) {
        ScheduleDefinition schedule = active.definition.value();
        // A backfill runs for the past, so the calendar and window of that time decide.
        Instant at = fire.overrides().backfillId() == null ? fire.fireAt() : fire.scheduledFor();
        Optional<Slot> gate = calendars
                .gates(schedule)
                .nextSlot(at.minusSeconds(1))
                .filter(slot -> !slot.at().isAfter(at));
        if (gate.isEmpty()) {
            return active.fault != null;
        }
        Slot slot = new Slot(
                fire.fireAt(), graph.cycleWith(schedule).orElse(gate.get().closedBy()));
        // A pause holds the step of a backfill, where it would skip any other.
        SkipCause cause = fire.overrides().backfillId() == null
                ? SkipCause.toJob(active, slot)
                : SkipCause.ifClosed(active, slot);
        boolean started = admission.admit(active, fire, cause);
        active.lastEvent = fire.scheduledFor();
        journal.save(active);
        return !started && (cause == null || active.fault != null);
    }

    public void skipIncomplete(ActiveSchedule step, Instant at, String reason) {
        admission.skip(
                step, step.job.whole, new Timetable.Span(at, at, 1), new SkipCause(Skip.Reason.INCOMPLETE, reason));
        step.lastEvent = at;
    }
}
