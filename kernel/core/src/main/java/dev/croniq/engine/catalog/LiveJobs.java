package dev.croniq.engine.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.engine.firing.CalendarEdits;
import dev.croniq.engine.firing.EventSchedules;
import dev.croniq.engine.firing.Firing;
import dev.croniq.engine.firing.SchedulePlans;
import dev.croniq.engine.queue.Attempts;
import dev.croniq.engine.queue.Backlog;
import dev.croniq.engine.state.ActiveSchedule;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.engine.state.JobStatus;
import dev.croniq.engine.state.JobStatus.Retirement;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.Run;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.reports.Defined;
import dev.croniq.feature.tasks.Shelf;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Renames;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.store.Cursor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The live jobs and their schedules. It brings a definition to life, wherever that came from. */
public final class LiveJobs {
    private final Time time;
    private final Journal journal;
    private final SchedulePlans calendars;
    private final CalendarEdits calendarEdits;
    private final Backlog backlog;
    private final Attempts executions;
    private final Firing firing;
    private final EventSchedules eventSchedules;
    private final Revisions revisions;

    private final Map<String, JobEntry> entries = new ConcurrentHashMap<>();
    private final Map<String, ActiveSchedule> schedulesById = new HashMap<>();
    /** Retired jobs, and deleted ones whose running attempts count against the limits again if they are made anew. */
    private final Map<String, JobEntry> departed = new TreeMap<>();
    /** Stored statuses and cursors that no live job has claimed. */
    private final Map<String, JobStatus> spareStatuses = new HashMap<>();

    private final Map<String, Cursor> spareCursors = new HashMap<>();

    /** The key that each renamed job has now, by those that it had. */
    private final Map<String, String> successors = new HashMap<>();

    /** The keys of stored jobs that wait to be mended, for however long. */
    Set<String> unreadable = Set.of();
    /** What revisions must not hold. */
    Secrets secrets = Secrets.NONE;

    /** Hears the key of each job that has returned, or was deleted. */
    public Consumer<String> onReturnOrDelete = key -> {};

    public LiveJobs(
            Time time,
            Journal journal,
            SchedulePlans calendars,
            CalendarEdits calendarEdits,
            Backlog backlog,
            Attempts executions,
            Firing firing,
            EventSchedules eventSchedules) {
        this.time = time;
        this.journal = journal;
        this.calendars = calendars;
        this.calendarEdits = calendarEdits;
        this.backlog = backlog;
        this.executions = executions;
        this.firing = firing;
        this.eventSchedules = eventSchedules;
        this.revisions = new Revisions(time, journal, calendars);
        eventSchedules.ofRetiredJobs = this::heldScheduleIds;
    }

    public void restore(String jobKey, JobStatus status) {
        if (status.retired() == null) {
            spareStatuses.put(jobKey, status);
        } else {
            departed.put(jobKey, JobEntry.departed(jobKey, status));
        }
    }

    public void restore(Cursor cursor) {
        spareCursors.put(cursor.scheduleId(), cursor);
    }

    /** Retires the jobs that went away while the server was down, and clears up after such schedules. */
    public void dropLeftovers() {
        Map<String, List<String>> scheduleIds =
                spareCursors.keySet().stream().collect(Collectors.groupingBy(id -> id.replaceAll("^dsl:|#\\d+$", "")));
        for (String key : new TreeSet<>(spareStatuses.keySet())) {
            if (!unreadable.contains(key)) {
                JobStatus status = requireNonNull(spareStatuses.remove(key));
                JobEntry entry = departed.computeIfAbsent(key, none -> JobEntry.departed(key, status));
                entry.status = status;
                retire(entry, scheduleIds.getOrDefault(key, List.of()));
            }
        }
        departed.values().stream().filter(JobEntry::isDeleted).forEach(executions::strand);
        entries.values().forEach(executions::dropIfExternal);
        Set<String> held = heldScheduleIds();
        dropSpareCursors(
                spareCursors.keySet().stream().filter(id -> !held.contains(id)).toList());
    }

    /** By key. */
    public List<JobEntry> retired() {
        return departed.values().stream().filter(JobEntry::isRetired).toList();
    }

    public Stream<JobEntry> withRetired() {
        return Stream.concat(all().stream(), retired().stream());
    }

    public Set<String> heldScheduleIds() {
        return retired().stream()
                .flatMap(job -> requireNonNull(job.status.retired()).scheduleIds().stream())
                .collect(Collectors.toSet());
    }

    public @Nullable JobEntry findRetired(String key) {
        JobEntry entry = departed.get(key);
        return entry != null && entry.isRetired() ? entry : null;
    }

    public Collection<JobEntry> all() {
        return entries.values();
    }

    boolean areHeld() {
        return firing.maintenance.held();
    }

    public Collection<ActiveSchedule> schedules() {
        return schedulesById.values();
    }

    @Nullable
    public JobEntry find(String key) {
        return entries.get(key);
    }

    public JobEntry require(String key) {
        JobEntry entry = find(key);
        if (entry == null) {
            JobEntry retired = findRetired(key);
            String successor = successor(key);
            if (retired == null && exists(successor)) {
                throw new OperationException(
                        404, "job_renamed", "the job '%s' was renamed to '%s'".formatted(key, successor));
            }
            throw retired == null
                    ? OperationException.notFound("job", key)
                    : new OperationException(404, "job_retired", view(retired).inWords());
        }
        return entry;
    }

    /** Any thread may ask. */
    int waiting(JobEntry job) {
        return job.waiting + executions.shelves.count(job.key());
    }

    public Jobs.Retired view(JobEntry job) {
        Retirement retired = requireNonNull(job.status.retired());
        return new Jobs.Retired(job.key(), retired.since(), retired.until(), waiting(job), job.status.pause() != null);
    }

    String successor(String key) {
        return successors.getOrDefault(key, key);
    }

    public boolean exists(String key) {
        return entries.containsKey(key);
    }

    /** The job of a stored execution, or a stand-in if it went away while the server was down. */
    public JobEntry ownerOf(Execution execution) {
        JobEntry live = entries.get(execution.jobKey());
        return live != null
                ? live
                : departed.computeIfAbsent(
                        execution.jobKey(), key -> JobEntry.departed(key, JobStatus.since(time.wall())));
    }

    @Nullable
    public ActiveSchedule active(String scheduleId) {
        return schedulesById.get(scheduleId);
    }

    /** Creates or updates a job. Work that is running is untouched, and so is a schedule that did not change. */
    JobEntry install(
            Job job, boolean inFile, @Nullable Defined<Job> stored, List<Defined<ScheduleDefinition>> schedules) {
        JobEntry entry = entries.get(job.key());
        if (entry == null) {
            JobEntry retired = findRetired(job.key());
            JobStatus status = retired == null ? firstStatus(job) : retired.status;
            Defined<Job> first = new Defined<>(job, inFile, status.createdAt(), status.createdAt());
            entry = requireNonNullElse(departed.remove(job.key()), new JobEntry(first, status));
            entry.definition = first;
            entry.status = status;
            entry.removed = false;
            entries.put(job.key(), entry);
        }
        entry.definition = stored != null ? stored : Defined.after(entry.definition, job, inFile, time.wall());
        entry.status.formerKeys().forEach(former -> successors.put(former, job.key()));
        backlog.reroute(entry);
        setSchedules(entry, schedules);
        Retirement away = entry.status.retired();
        setStatus(entry, revisions.note(entry, secrets).withRetired(null));
        if (away != null) {
            dropSpareCursors(away.scheduleIds());
            entry.returnedAt = time.wall();
            entry.schedules.forEach(active -> firing.skipRetired(active, away.isBriefAt(time.wall())));
            onReturnOrDelete.accept(entry.key());
        }
        executions.dropIfExternal(entry);
        return entry;
    }

    /** Every live or retired job, with the keys that it had before. */
    Map<String, List<String>> formerKeys() {
        Map<String, List<String>> known = new HashMap<>();
        spareStatuses.forEach((key, status) -> known.put(key, status.formerKeys()));
        withRetired().forEach(job -> known.put(job.key(), job.status.formerKeys()));
        return known;
    }

    /** Null for a job that is neither live, retired, nor about to be installed. */
    @Nullable
    JobStatus statusOf(String key) {
        JobEntry entry = exists(key) ? find(key) : findRetired(key);
        return entry == null ? spareStatuses.get(key) : entry.status;
    }

    String firstKey(String key) {
        JobStatus status = statusOf(key);
        return status == null || status.formerKeys().isEmpty()
                ? key
                : status.formerKeys().get(0);
    }

    public ScheduleDefinition withFirstKey(ScheduleDefinition schedule) {
        String first = firstKey(schedule.jobKey());
        return schedule.withFirstKey(first.equals(schedule.jobKey()) ? null : first);
    }

    /** Leaves the jobs as a restart would find them under their new keys. They must be installed next. */
    void rename(Renames renames) {
        renames.keys().forEach((from, to) -> {
            JobStatus status = requireNonNull(statusOf(from)).leaving(from);
            JobEntry entry = requireNonNullElse(
                    exists(from) ? entries.remove(from) : departed.remove(from), JobEntry.departed(to, status));
            entry.schedules.forEach(active -> spareCursors.put(active.id(), active.cursor()));
            setSchedules(entry, List.of());
            entry.status = status;
            departed.put(to, entry);
            spareStatuses.remove(from);
            if (!entry.isRetired()) {
                spareStatuses.put(to, status);
            }
            journal.remove(Kind.JOB_STATUS, from);
            journal.save(Kind.JOB_STATUS, to, status);
        });
        for (Cursor old : List.copyOf(spareCursors.values())) {
            Cursor cursor = old.renamed(renames);
            if (!cursor.equals(old)) {
                dropSpareCursors(List.of(old.scheduleId()));
                spareCursors.put(cursor.scheduleId(), cursor);
                // So it is written once a schedule takes it.
                journal.removeCursor(cursor.scheduleId());
            }
        }
        journal.rename(renames);
    }

    /** Its steps of chains go on listening, so that what they miss is held or recorded. */
    void retire(JobEntry entry) {
        entries.remove(entry.key());
        entry.removed = true;
        departed.put(entry.key(), entry);
        for (ActiveSchedule active : entry.schedules) {
            schedulesById.remove(active.id());
            firing.remove(active);
        }
        retire(entry, entry.schedules.stream().map(ActiveSchedule::id).toList());
    }

    private void retire(JobEntry entry, List<String> scheduleIds) {
        setStatus(
                entry,
                revisions.noteRemoval(entry.key(), entry.status).withRetired(new Retirement(time.wall(), scheduleIds)));
    }

    /** @param reason why its waiting runs are cancelled */
    void delete(JobEntry entry, String reason) {
        Optional.ofNullable(entry.status.retired()).ifPresent(away -> dropSpareCursors(away.scheduleIds()));
        entries.remove(entry.key());
        entry.removed = true;
        entry.status = revisions.noteRemoval(entry.key(), entry.status).withRetired(null);
        journal.remove(Kind.JOB_STATUS, entry.key());
        setSchedules(entry, List.of());
        executions.shelves.drop(entry.key(), Shelf.END, reason);
        for (Run run : entry.waiting()) {
            executions.cancel(run, reason);
            journal.tell(new Event.Intervened(run.id(), entry.key(), Event.Cause.STRANDED));
        }
        onReturnOrDelete.accept(entry.key());
        departed.put(entry.key(), entry);
        departed.values().removeIf(job -> job.isDeleted() && job.isIdle());
    }

    public void setStatus(JobEntry entry, JobStatus status) {
        if (!status.equals(entry.status)) {
            if (entry.status.pauseAt(time.wall()) != null && status.pause() == null) {
                eventSchedules.listenFromNow(entry);
            }
            entry.status = status;
            journal.save(Kind.JOB_STATUS, entry.key(), status);
            backlog.reroute(entry);
        }
    }

    private JobStatus firstStatus(Job job) {
        JobStatus status = spareStatuses.remove(job.key());
        if (status == null) {
            Jobs.Pause pause = job.startsPaused() ? new Jobs.Pause("its definition", time.wall()) : null;
            status = JobStatus.since(time.wall()).withPause(pause);
            journal.save(Kind.JOB_STATUS, job.key(), status);
        }
        return status;
    }

    private void dropSpareCursors(List<String> scheduleIds) {
        scheduleIds.stream().filter(id -> spareCursors.remove(id) != null).forEach(journal::removeCursor);
    }

    private void setSchedules(JobEntry entry, List<Defined<ScheduleDefinition>> schedules) {
        Map<String, ActiveSchedule> old = new HashMap<>();
        for (ActiveSchedule active : entry.schedules) {
            old.put(active.id(), active);
            schedulesById.remove(active.id());
            firing.remove(active);
            eventSchedules.remove(active);
        }
        List<ActiveSchedule> fresh = new ArrayList<>(schedules.size());
        for (Defined<ScheduleDefinition> given : schedules) {
            Defined<ScheduleDefinition> schedule = given.with(withFirstKey(given.value()));
            ActiveSchedule active =
                    activeFor(entry, schedule, old.remove(schedule.value().id()));
            fresh.add(active);
            schedulesById.put(active.id(), active);
            firing.add(active);
            eventSchedules.add(active);
        }
        old.keySet().forEach(journal::removeCursor);
        entry.schedules = fresh;
    }

    private ActiveSchedule activeFor(
            JobEntry entry, Defined<ScheduleDefinition> schedule, @Nullable ActiveSchedule old) {
        Cursor cursor = old != null
                ? old.cursor()
                : spareCursors.remove(schedule.value().id());
        ActiveSchedule active =
                new ActiveSchedule(entry, schedule, calendars.plan(schedule.value()), cursor, time.wall());
        if (old != null) {
            active.openSkips = old.openSkips;
            active.lastEvent = old.lastEvent;
        }
        calendarEdits.carryOver(active, cursor);
        // The journal may hold the old schedule, whose cursor would otherwise be the one that is written.
        if (!active.cursor().equals(cursor) || journal.holdsCursor(active.id())) {
            journal.save(active);
        }
        return active;
    }
}
