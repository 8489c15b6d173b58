package dev.croniq.feature.reports;

import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.schedule.Timetable;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** What the scheduler holds at one moment. Its answers are copies, which any thread may keep. */
public interface SchedulerView {
    Instant now();

    /** @throws dev.croniq.plugin.OperationException if there is no such job */
    JobReport job(String key);

    List<CalendarDefinition> calendars();

    /** The times of a schedule among today's calendars and jobs, or the refusal that saving it would meet. */
    Timetable check(ScheduleDefinition schedule);

    /** The schedule as it would run, which for a renamed job keeps the times of its first key. */
    ScheduleDefinition withFirstKey(ScheduleDefinition schedule);

    /** @param file every job that the Croniqfile and its additions would have */
    RenamePlan renamesBy(List<Job> file);

    /** By id. */
    List<RunnerReport> runners();

    Maintenance maintenance();

    /** Whether it holds all that it may, and so refuses triggers. */
    boolean isMemoryFull();

    /** Whether runs whose time is near, or has come, are still to be read from the store. */
    boolean isRecalling();

    /** Why this execution has not started, if it waits for a runner. */
    Optional<Obstacle> obstacle(UUID executionId);

    /** All steps of chains that are linked to this job, before or after it, by key. */
    List<ChainStep> stepsAround(String jobKey);

    List<Backfilling> backfilling();
}
