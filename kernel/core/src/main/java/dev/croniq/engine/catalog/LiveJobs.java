package dev.croniq.engine.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.engine.firing.EventSchedules;
import dev.croniq.engine.firing.Firing;
import dev.croniq.engine.firing.SchedulePlans;
import dev.croniq.engine.queue.Attempts;
import dev.croniq.engine.queue.Backlog;
import dev.croniq.engine.state.ActiveSchedule;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.engine.state.JobStatus;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.reports.Defined;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.store.Cursor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The live jobs and their alarms. It brings a definition to life, wherever that came from. */
public final class LiveJobs {
    private final Time time;
    private final Journal journal;
    private final SchedulePlans calendars;
    private final Backlog backlog;
    private final Attempts executions;
    private final Firing firing;
    private final EventSchedules cues;
    private final Revisions revisions;

    private final Map<String, JobEntry> entries = new ConcurrentHashMap<>();
    private final Map<String, ActiveSchedule> alarms = new HashMap<>();
    /** Removed jobs with attempts still running, which count against the limits again if the job comes back. */
    private final Map<String, JobEntry> departed = new HashMap<>();
    /** Stored statuses and cursors that no live job has claimed. */
    private final Map<String, JobStatus> spareStatuses = new HashMap<>();

    private final Map<String, Cursor> spareCursors = new HashMap<>();

    public LiveJobs(
            Time time,
            Journal journal,
            SchedulePlans calendars,
            Backlog backlog,
            Attempts executions,
            Firing firing,
            EventSchedules cues) {
        this.time = time;
        this.journal = journal;
        this.calendars = calendars;
        this.backlog = backlog;
        this.executions = executions;
        this.firing = firing;
        this.cues = cues;
        this.revisions = new Revisions(time, journal, calendars);
    }

    public void restore(String jobKey, JobStatus status) {
        spareStatuses.put(jobKey, status);
    }

    public void restore(Cursor cursor) {
        spareCursors.put(cursor.scheduleId(), cursor);
    }

    /** Clears up after jobs and schedules that went away while the server was down. */
    public void dropLeftovers() {
        departed.values().forEach(executions::strand);
        entries.values().forEach(executions::dropIfExternal);
        spareCursors.keySet().forEach(journal::removeCursor);
        spareCursors.clear();
        Map.copyOf(spareStatuses).forEach(this::shelve);
    }

    public Collection<JobEntry> all() {
        return entries.values();
    }

    boolean areHeld() {
        return firing.maintenance.held();
    }

    public Collection<ActiveSchedule> alarms() {
        return alarms.values();
    }

    @Nullable
    public JobEntry find(String key) {
        return entries.get(key);
    }

    public JobEntry require(String key) {
        JobEntry entry = find(key);
        if (entry == null) {
            throw OperationException.notFound("job", key);
        }
        return entry;
    }

    public boolean exists(String key) {
        return entries.containsKey(key);
    }

    /** The job of a stored execution, or a stand-in if it went away while the server was down. */
    public JobEntry ownerOf(Execution execution) {
        JobEntry live = entries.get(execution.jobKey());
        return live != null
                ? live
                : departed.computeIfAbsent(execution.jobKey(), key -> JobEntry.departed(key, time.wall()));
    }

    @Nullable
    public ActiveSchedule alarm(String scheduleId) {
        return alarms.get(scheduleId);
    }

    /** Creates or updates a job. Work that is running is untouched, and so is a schedule that did not change. */
    JobEntry install(
            Job job, boolean inFile, @Nullable Defined<Job> stored, List<Defined<ScheduleDefinition>> schedules) {
        JobEntry entry = entries.get(job.key());
        if (entry == null) {
            JobStatus status = statusOf(job);
            Defined<Job> first = new Defined<>(job, inFile, status.createdAt(), status.createdAt());
            entry = requireNonNullElse(departed.remove(job.key()), new JobEntry(first, status));
            entry.definition = first;
            entry.status = status;
            entry.removed = false;
            entries.put(job.key(), entry);
        }
        entry.definition = stored != null ? stored : Defined.after(entry.definition, job, inFile, time.wall());
        backlog.reroute(entry);
        setAlarms(entry, schedules);
        setStatus(entry, revisions.note(entry));
        executions.dropIfExternal(entry);
        return entry;
    }

    /** @param forGood whether its pause and state go too; a job that only left the Croniqfile may come back */
    void uninstall(JobEntry entry, boolean forGood) {
        entries.remove(entry.key());
        entry.removed = true;
        departed.values().removeIf(JobEntry::isIdle);
        if (!entry.running.isEmpty()) {
            departed.put(entry.key(), entry);
        }
        setAlarms(entry, List.of());
        executions.strand(entry);
        if (forGood) {
            revisions.noteRemoval(entry.key(), entry.status);
            journal.remove(Kind.JOB_STATUS, entry.key());
        } else {
            shelve(entry.key(), entry.status);
        }
    }

    public void setStatus(JobEntry entry, JobStatus status) {
        if (!status.equals(entry.status)) {
            if (entry.status.pauseAt(time.wall()) != null && status.pause() == null) {
                cues.listenFromNow(entry);
            }
            entry.status = status;
            journal.save(Kind.JOB_STATUS, entry.key(), status);
            backlog.reroute(entry);
        }
    }

    private JobStatus statusOf(Job job) {
        JobStatus status = spareStatuses.remove(job.key());
        if (status == null) {
            Jobs.Pause pause = job.startsPaused() ? new Jobs.Pause("its definition", time.wall(), null) : null;
            status = JobStatus.since(time.wall()).withPause(pause);
            journal.save(Kind.JOB_STATUS, job.key(), status);
        }
        return status;
    }

    /** Starting once with the wrong Croniqfile must not cost a job its state or ping URL, or revive one that was paused. */
    private void shelve(String key, JobStatus last) {
        JobStatus status = revisions.noteRemoval(key, last);
        if (status.pause() != null || status.state() != null || status.pingToken() != null) {
            spareStatuses.put(key, status);
            journal.save(Kind.JOB_STATUS, key, status);
        } else {
            spareStatuses.remove(key);
            journal.remove(Kind.JOB_STATUS, key);
        }
    }

    private void setAlarms(JobEntry entry, List<Defined<ScheduleDefinition>> schedules) {
        Map<String, ActiveSchedule> old = new HashMap<>();
        for (ActiveSchedule alarm : entry.alarms) {
            old.put(alarm.id(), alarm);
            alarms.remove(alarm.id());
            firing.remove(alarm);
            cues.remove(alarm);
        }
        List<ActiveSchedule> fresh = new ArrayList<>(schedules.size());
        for (Defined<ScheduleDefinition> schedule : schedules) {
            ActiveSchedule alarm =
                    alarmFor(entry, schedule, old.remove(schedule.value().id()));
            fresh.add(alarm);
            alarms.put(alarm.id(), alarm);
            firing.add(alarm);
            cues.add(alarm);
        }
        old.keySet().forEach(journal::removeCursor);
        entry.alarms = fresh;
    }

    private ActiveSchedule alarmFor(
            JobEntry entry, Defined<ScheduleDefinition> schedule, @Nullable ActiveSchedule old) {
        Cursor cursor = old != null
                ? old.cursor()
                : spareCursors.remove(schedule.value().id());
        ActiveSchedule alarm =
                new ActiveSchedule(entry, schedule, calendars.plan(schedule.value()), cursor, time.wall());
        if (old != null) {
            alarm.openSkips = old.openSkips;
            alarm.lastCue = old.lastCue;
        }
        // The journal may hold the old alarm, whose cursor would otherwise be the one that is written.
        if (!alarm.cursor().equals(cursor) || journal.holdsCursor(alarm.id())) {
            journal.save(alarm);
        }
        return alarm;
    }
}
