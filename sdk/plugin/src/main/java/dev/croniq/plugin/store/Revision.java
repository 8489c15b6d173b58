package dev.croniq.plugin.store;

import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Renames;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.util.List;
import java.util.UUID;

/**
 * When a job was planned to run, from the time of the id until its next revision. It lets a past time be explained after
 * the job has been edited.
 *
 * @param removed whether the job ceased to exist then
 * @param ephemeral whether its fires left no record
 * @param calendars those that the schedules name
 */
public record Revision(
        UUID id,
        String jobKey,
        boolean removed,
        boolean ephemeral,
        List<ScheduleDefinition> schedules,
        List<CalendarDefinition> calendars) {
    public Revision renamed(Renames renames) {
        return new Revision(id, renames.key(jobKey), removed, ephemeral, schedules, calendars);
    }
}
