package dev.croniq.engine.catalog;

import dev.croniq.engine.firing.SchedulePlans;
import dev.croniq.engine.state.ActiveSchedule;
import dev.croniq.engine.state.Fingerprint;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.engine.state.JobStatus;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.JobDiff;
import dev.croniq.feature.reports.MaskedCommands;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.store.Revision;
import java.util.List;
import java.util.Objects;

/** Writes down each change of a job. The engine never reads these again; they are for explaining the past. */
record Revisions(Time time, Journal journal, SchedulePlans calendars) {

    /** Answers with the status that the job must have from now on. */
    JobStatus note(JobEntry job, Secrets secrets) {
        boolean ephemeral = job.job().mode() == Job.Mode.EPHEMERAL;
        Job masked = new MaskedCommands(secrets).shownTo(Caller.SYSTEM, job.job());
        long fingerprint = Fingerprint.of(masked);
        for (ActiveSchedule active : job.schedules) {
            fingerprint = 31 * fingerprint + active.cursor().fingerprint();
        }
        if (!Objects.equals(job.status.revision(), fingerprint)) {
            List<ScheduleDefinition> schedules = job.schedules.stream()
                    .map(active -> active.definition.value())
                    .toList();
            List<CalendarDefinition> named = schedules.stream()
                    .map(calendars::calendarOf)
                    .filter(Objects::nonNull)
                    .distinct()
                    .toList();
            var written = JobDiff.written(job.definition, schedules, Fingerprint.of(masked.command()), secrets);
            journal.save(
                    new Revision(time.nextId(), job.key(), false, ephemeral, schedules, named, written, null, null));
        }
        return job.status.withRevision(fingerprint);
    }

    JobStatus noteRemoval(String jobKey, JobStatus status) {
        if (status.revision() != null) {
            journal.save(new Revision(time.nextId(), jobKey, true, false, List.of(), List.of()));
        }
        return status.withRevision(null);
    }
}
