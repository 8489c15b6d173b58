package dev.croniq.engine.flows;

import dev.croniq.engine.catalog.LiveJobs;
import dev.croniq.engine.firing.EventSchedules;
import dev.croniq.engine.queue.Attempts;
import dev.croniq.engine.state.ActiveSchedule;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.Time;
import dev.croniq.plugin.model.Execution;
import dev.croniq.schedule.FanIn;
import dev.croniq.schedule.Inputs;
import dev.croniq.schedule.Round;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The engine, as the steps that follow several jobs see it. */
record StepSurroundings(Time time, Journal journal, EventSchedules eventSchedules, LiveJobs jobs, Attempts executions)
        implements FanIn.Surroundings {

    @Override
    public Instant now() {
        return time.wall();
    }

    @Override
    public List<Inputs.Planned> schedules(String key) {
        JobEntry job = jobs.find(key);
        return (job == null ? List.<ActiveSchedule>of() : job.schedules)
                .stream()
                        .map(active -> new Inputs.Planned(
                                active.definition.value(), active.timetable, active.event, active.next))
                        .toList();
    }

    @Override
    public Stream<Execution> runs(String key) {
        JobEntry job = jobs.find(key);
        return job == null
                ? Stream.empty()
                : (job.isExternal() ? executions.external.stream().filter(run -> run.job == job) : job.runs())
                        .map(run -> run.execution);
    }

    @Override
    public void save(Round round) {
        journal.save(Kind.ROUND, round.id(), round);
    }

    @Override
    public void remove(Round round) {
        journal.remove(Kind.ROUND, round.id());
    }

    @Override
    public void recordSkip(String scheduleId, Instant at, @Nullable Instant previous, String reason) {
        ActiveSchedule step = eventSchedules.find(scheduleId);
        if (step != null) {
            step.lastEvent = previous == null ? step.lastEvent : previous;
            eventSchedules.skipIncomplete(step, at, reason);
        }
    }
}
