package dev.croniq.plugin.store;

import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Renames;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a job was and when it was planned to run, from the time of the id until its next revision. It lets a past time be
 * explained after the job has been edited, and shows who changed what.
 *
 * @param removed whether the job ceased to exist then
 * @param ephemeral whether its fires left no record
 * @param calendars those that the schedules name
 * @param written null for a removal, and for what schema 2 stored
 * @param action as the audit log has it; null if nobody asked for the change, as at a start
 * @param by the name of whoever did
 */
public record Revision(
        UUID id,
        String jobKey,
        boolean removed,
        boolean ephemeral,
        List<ScheduleDefinition> schedules,
        List<CalendarDefinition> calendars,
        @Nullable Written written,
        @Nullable String action,
        @Nullable String by) {

    /**
     * @param text the job's block of a Croniqfile, with whatever may be a secret masked
     * @param command differs where the command does, though the text may hide it
     * @param source the one that owned the job; null for the API and for code
     */
    public record Written(
            String text, long command, @Nullable String source) {}

    public Revision(
            UUID id,
            String jobKey,
            boolean removed,
            boolean ephemeral,
            List<ScheduleDefinition> schedules,
            List<CalendarDefinition> calendars) {
        this(id, jobKey, removed, ephemeral, schedules, calendars, null, null, null);
    }

    public Revision madeBy(AuditEvent event) {
        return new Revision(
                id, jobKey, removed, ephemeral, schedules, calendars, written, event.action(), event.actorName());
    }

    public Revision renamed(Renames renames) {
        return new Revision(id, renames.key(jobKey), removed, ephemeral, schedules, calendars, written, action, by);
    }
}
