package dev.croniq.engine.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.croniq.engine.firing.Admission;
import dev.croniq.engine.firing.EventSchedules;
import dev.croniq.engine.firing.SchedulePlans;
import dev.croniq.engine.queue.Arrival;
import dev.croniq.engine.state.ActiveSchedule;
import dev.croniq.engine.state.Fingerprint;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.engine.state.JobStatus;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.Memory;
import dev.croniq.engine.state.Stored;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.reports.Defined;
import dev.croniq.feature.reports.InCode;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.RenamePlan;
import dev.croniq.feature.reports.ScheduleReport;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Renames;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.schedule.Timetable;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Jobs, schedules and calendars as people define them. The Croniqfile wins over the API on a conflict. */
public final class Catalog {
    private final Time time;
    private final Journal journal;
    private final SchedulePlans calendars;
    private final LiveJobs jobs;
    private final Admission admission;
    private final EventSchedules eventSchedules;
    private final Memory memory;

    /** What came through the API, including any job that the Croniqfile hides. */
    private final Map<String, Defined<Job>> storedJobs = new HashMap<>();
    /** By job key, then by id. */
    private final Map<String, Map<String, Defined<ScheduleDefinition>>> storedSchedules = new HashMap<>();

    public Catalog(
            Time time,
            Journal journal,
            SchedulePlans calendars,
            LiveJobs jobs,
            Admission admission,
            EventSchedules eventSchedules,
            Memory memory,
            Stored stored) {
        this.memory = memory;
        this.time = time;
        this.journal = journal;
        this.calendars = calendars;
        this.jobs = jobs;
        this.admission = admission;
        this.eventSchedules = eventSchedules;
        stored.eachDefined(Kind.JOB, Job.class, storedJobs::put);
        jobs.unreadable = stored.unreadableIds(Kind.JOB);
        stored.eachDefined(Kind.SCHEDULE, ScheduleDefinition.class, (id, schedule) -> {
            String key = schedule.value().jobKey();
            schedulesOf(key).put(id, schedule);
            if (jobs.unreadable.contains(key)) {
                // So it is reported and copied, since a job that is made anew drops it.
                throw new IllegalStateException("the schedule '%s' belongs to the job '%s', which cannot be read"
                        .formatted(schedule.value().expression(), key));
            }
        });
    }

    /** In no order. Any thread may take them from the stream, and sees each job as it stands at that moment. */
    public Stream<JobReport> jobs() {
        eventSchedules.noteFaults(jobs::exists);
        Instant now = time.wall();
        boolean held = jobs.areHeld();
        return jobs.all().stream().map(entry -> report(entry, now, held));
    }

    public Optional<JobReport> findJob(String key) {
        return Optional.ofNullable(jobs.find(key)).map(this::report);
    }

    public JobReport job(String key) {
        return report(entry(key));
    }

    /** The {@code keep_last} of each job that has one. */
    public Map<String, Integer> keepLast() {
        return jobs.all().stream()
                .map(JobEntry::job)
                .filter(job -> job.keepLast() > 0)
                .collect(Collectors.toMap(Job::key, Job::keepLast));
    }

    /** Creates or replaces a job of the API. Its schedules, pause and state stay. */
    public JobReport saveJob(Job job) {
        return saveJob(job, List.of(), id -> false);
    }

    /** With these schedules, which have been {@linkplain #check checked}, and without those that it drops. */
    public JobReport saveJob(Job job, List<ScheduleDefinition> changed, Predicate<String> drops) {
        JobEntry live = jobs.find(job.key());
        if (live != null) {
            live.definition.requireNotInFile("job", job.key());
        }
        List<Defined<ScheduleDefinition>> schedules =
                changed.stream().map(this::withRoom).toList();
        Defined<Job> saved = Defined.after(storedJobs.get(job.key()), job, false, time.wall());
        if (!saved.equals(storedJobs.get(job.key()))) {
            memory.requireRoomFor(Kind.JOB, job.key(), saved);
            if (storedJobs.put(job.key(), saved) == null) {
                // Those of a namesake that could not be read would fire beside the new ones.
                removeSchedulesOf(job.key());
            }
            journal.save(Kind.JOB, job.key(), saved);
        }
        for (String id : schedulesOf(job.key()).keySet().stream().filter(drops).toList()) {
            schedulesOf(job.key()).remove(id);
            journal.remove(Kind.SCHEDULE, id);
        }
        schedules.forEach(this::store);
        return report(installStored(saved));
    }

    /** Its waiting executions are cancelled. Those that run go on, and its history stays. It may be a retired job. */
    public void removeJob(String key) {
        remove(requireNonNullElseGet(jobs.findRetired(key), () -> editable(key)), "its job was removed");
    }

    /** Gives a job of the API another key, with all that it has. Steps of the API that follow it are rewritten. */
    public JobReport rename(String from, String to) {
        Job job = (jobs.exists(from) || !storedJobs.containsKey(from)
                        ? editable(from).definition
                        : storedJobs.get(from))
                .value();
        if (jobs.statusOf(to) != null) {
            throw OperationException.conflict(
                    "job_exists",
                    "there is a %s '%s' already; delete it first, or choose another key"
                            .formatted(jobs.exists(to) ? "job" : "retired job", to));
        }
        List<String> followers = followers(from);
        Defined<Job> saved = Defined.after(storedJobs.get(from), job.withKey(to), false, time.wall());
        storedJobs.put(to, saved);
        journal.save(Kind.JOB, to, saved);
        removeSchedulesOf(to);
        schedulesOf(to).putAll(schedulesOf(from));
        storedSchedules.remove(from);
        carryOver(Renames.of(from, to));
        JobEntry entry = installStored(saved);
        followers.stream()
                .map(jobs::find)
                .filter(step -> step != null && !step.definition.inFile())
                .forEach(step -> installStored(step.definition));
        return report(entry);
    }

    public RenamePlan renamesBy(List<Job> file) {
        return RenamePlan.of(file, jobs.formerKeys(), storedJobs.keySet());
    }

    private void carryOver(Renames renames) {
        renames.keys().keySet().forEach(this::removeStored);
        editSchedules(schedule -> schedule.renamed(renames::key));
        jobs.rename(renames);
    }

    /** The keys of the live jobs that run after this one. */
    public List<String> followers(String key) {
        return eventSchedules.following(key).stream()
                .filter(step -> !step.job.removed)
                .map(step -> step.job.key())
                .distinct()
                .sorted()
                .toList();
    }

    /** What the API holds under this key, even if it is retired. */
    public Optional<Job> storedJob(String key) {
        return Optional.ofNullable(storedJobs.get(key)).map(Defined::value);
    }

    public Optional<ScheduleDefinition> oldestStoredSchedule(String key) {
        return storedJob(key)
                .flatMap(job -> schedulesOf(key).values().stream().findFirst())
                .map(Defined::value);
    }

    public @Nullable JobEntry liveOrRetired(String key) {
        return jobs.exists(key) ? entry(key) : jobs.findRetired(key);
    }

    public String successor(String key) {
        return jobs.successor(key);
    }

    public long changes() {
        return journal.definitionChanges();
    }

    public JobStatus.@Nullable Declared declared(String key) {
        JobEntry entry = liveOrRetired(key);
        return entry == null ? null : entry.status.declared();
    }

    public void declare(String key, JobStatus.@Nullable Declared declared) {
        jobs.setStatus(entry(key), entry(key).status.withDeclared(declared));
    }

    public Stream<String> declaredBy(InCode application) {
        return jobs.all().stream()
                .filter(entry -> entry.code() != null && entry.code().isSameApplication(application))
                .map(JobEntry::key);
    }

    public List<Jobs.Retired> retired() {
        return jobs.retired().stream().map(jobs::view).toList();
    }

    /** For a job of the API that its application's code has no more. */
    public void retire(String key) {
        jobs.retire(editable(key));
        journal.tellDefinitionsChanged();
    }

    /** Deletes the retired jobs whose time is up. */
    public void sweep() {
        for (Jobs.Retired job : retired()) {
            if (!job.until().isAfter(time.wall())) {
                remove(
                        requireNonNull(jobs.findRetired(job.jobKey())),
                        "its job was retired, and did not return within a week");
            }
        }
    }

    private void remove(JobEntry entry, String reason) {
        removeStored(entry.key());
        jobs.delete(entry, reason);
        journal.tellDefinitionsChanged();
    }

    /** Stops the job's schedules, those of a Croniqfile job too. Their fires are recorded as skipped. */
    public JobReport pause(String key, String by, @Nullable String reason) {
        JobEntry entry = entry(key);
        Jobs.Pause pause = entry.status.pauseAt(time.wall());
        return setPause(entry, (pause == null ? new Jobs.Pause(by, time.wall()) : pause).with(null, reason));
    }

    /** @param at the first time at which the job may fire again; null means now */
    public JobReport resume(String key, @Nullable Instant at) {
        JobEntry entry = entry(key);
        Jobs.Pause pause = entry.status.pauseAt(time.wall());
        boolean later = pause != null && at != null && at.isAfter(time.wall());
        return setPause(entry, pause != null && later ? pause.with(at, null) : null);
    }

    /** Gives the job its first state. A job that has one keeps it. */
    public void seedState(String key, Map<String, String> state) {
        JobEntry entry = entry(key);
        if (entry.status.state() == null) {
            jobs.setStatus(entry, entry.status.withState(state));
        }
    }

    public ScheduleReport schedule(String id) {
        ActiveSchedule active = jobs.active(id);
        if (active == null) {
            throw OperationException.notFound("schedule", id);
        }
        eventSchedules.noteFault(active, jobs::exists);
        return report(active, time.wall(), jobs.areHeld());
    }

    /** The times of a schedule under the live calendars, or the refusal that saving it would meet. Changes nothing. */
    public Timetable check(ScheduleDefinition schedule) {
        Timetable timetable = calendars.check(jobs.withFirstKey(schedule));
        String fault = eventSchedules.fault(schedule, jobs::exists);
        if (fault != null) {
            throw OperationException.invalid("invalid_chain", "cron_expression", fault);
        }
        return timetable;
    }

    /** Creates or replaces a schedule of a job of the API. */
    public ScheduleReport saveSchedule(ScheduleDefinition schedule) {
        JobEntry entry = editable(schedule.jobKey());
        check(schedule);

        store(withRoom(schedule));
        installStored(entry.definition);
        return schedule(schedule.id());
    }

    /** The schedule as it would be stored, or the refusal of a full memory. Changes nothing. */
    private Defined<ScheduleDefinition> withRoom(ScheduleDefinition schedule) {
        var old = storedSchedules.getOrDefault(schedule.jobKey(), Map.of()).get(schedule.id());
        Defined<ScheduleDefinition> saved = Defined.after(old, schedule, false, time.wall());
        if (!saved.equals(old)) {
            memory.requireRoomFor(Kind.SCHEDULE, schedule.id(), saved);
        }
        return saved;
    }

    private void store(Defined<ScheduleDefinition> saved) {
        if (!saved.equals(schedulesOf(saved.value().jobKey()).put(saved.value().id(), saved))) {
            journal.save(Kind.SCHEDULE, saved.value().id(), saved);
        }
    }

    public void removeSchedule(String id) {
        JobEntry entry = editable(schedule(id).definition().value().jobKey());
        schedulesOf(entry.key()).remove(id);
        journal.remove(Kind.SCHEDULE, id);
        installStored(entry.definition);
    }

    public List<Defined<CalendarDefinition>> calendars() {
        return calendars.all();
    }

    public Defined<CalendarDefinition> calendar(String id) {
        return calendars.byId(id);
    }

    /** Creates or replaces a calendar of the API. Schedules that use it follow at once. */
    public Defined<CalendarDefinition> saveCalendar(CalendarDefinition calendar) {
        memory.requireRoomFor(Kind.CALENDAR, calendar.id(), new Defined<>(calendar, false, time.wall(), time.wall()));
        Optional<String> oldName = calendars.all().stream()
                .map(Defined::value)
                .filter(old -> old.id().equals(calendar.id()))
                .map(CalendarDefinition::name)
                .findAny();
        Defined<CalendarDefinition> saved = calendars.save(calendar);
        oldName.filter(name -> !name.equals(calendar.name()))
                .ifPresent(name -> editSchedules(schedule ->
                        name.equals(schedule.calendar()) ? schedule.withCalendar(calendar.name()) : schedule));
        replanCalendarUsers();
        return saved;
    }

    /** Schedules that use it stop firing, and say why. */
    public void removeCalendar(String id) {
        calendars.remove(id);
        replanCalendarUsers();
    }

    public void applyFile(Definitions file, Secrets secrets) {
        jobs.secrets = secrets;
        calendars.applyFile(file.calendars());
        RenamePlan plan = renamesBy(file.jobs());
        plan.remarks().forEach(remark -> journal.tell(new Event.Remark(remark)));
        if (!plan.renames().keys().isEmpty()) {
            carryOver(plan.renames());
            plan.renames()
                    .keys()
                    .forEach((from, to) -> journal.save(new AuditEvent(
                            time.nextId(),
                            "system",
                            "system",
                            "job.rename",
                            "job",
                            to,
                            Json.write(Map.of("renamed_from", from)))));
        }
        Set<String> inFile = file.jobs().stream().map(Job::key).collect(Collectors.toSet());
        for (JobEntry entry : List.copyOf(jobs.all())) {
            if (!inFile.contains(entry.key()) && !storedJobs.containsKey(entry.key())) {
                jobs.retire(entry);
            }
        }
        Map<String, List<Defined<ScheduleDefinition>>> schedules = file.schedules().stream()
                .map(schedule -> new Defined<>(schedule, true, time.wall(), time.wall()))
                .collect(Collectors.groupingBy(schedule -> schedule.value().jobKey()));
        for (Job job : file.jobs()) {
            // A source takes a job over for good, where the server's file only hides it.
            if (job.source() != null) {
                removeStored(job.key());
            }
            runOnRegister(jobs.install(job, true, null, schedules.getOrDefault(job.key(), List.of())), secrets);
        }
        storedJobs.values().stream()
                .filter(job -> !inFile.contains(job.value().key()))
                .filter(job -> jobs.findRetired(job.value().key()) == null)
                .forEach(this::installStored);
        journal.tellDefinitionsChanged();
    }

    public JobEntry entry(String key) {
        return jobs.require(key);
    }

    private JobEntry editable(String key) {
        JobEntry entry = entry(key);
        entry.definition.requireNotInFile("job", key);
        return entry;
    }

    private JobEntry installStored(Defined<Job> job) {
        journal.tellDefinitionsChanged();
        return jobs.install(
                job.value(),
                false,
                job,
                List.copyOf(schedulesOf(job.value().key()).values()));
    }

    private Map<String, Defined<ScheduleDefinition>> schedulesOf(String jobKey) {
        return storedSchedules.computeIfAbsent(jobKey, key -> new TreeMap<>());
    }

    private void removeStored(String key) {
        if (storedJobs.remove(key) != null) {
            journal.remove(Kind.JOB, key);
        }
        removeSchedulesOf(key);
    }

    private void removeSchedulesOf(String jobKey) {
        schedulesOf(jobKey).keySet().forEach(id -> journal.remove(Kind.SCHEDULE, id));
        storedSchedules.remove(jobKey);
    }

    private void editSchedules(UnaryOperator<ScheduleDefinition> edit) {
        storedSchedules
                .values()
                .forEach(ofJob -> ofJob.replaceAll((id, old) -> {
                    Defined<ScheduleDefinition> edited =
                            Defined.after(old, edit.apply(old.value()), false, time.wall());
                    if (!edited.equals(old)) {
                        journal.save(Kind.SCHEDULE, id, edited);
                    }
                    return edited;
                }));
    }

    private void replanCalendarUsers() {
        journal.tellDefinitionsChanged();
        for (JobEntry entry : jobs.all()) {
            if (!entry.definition.inFile()
                    && entry.schedules.stream()
                            .anyMatch(active -> active.definition.value().calendar() != null)) {
                installStored(entry.definition);
            }
        }
    }

    private JobReport setPause(JobEntry entry, Jobs.@Nullable Pause pause) {
        jobs.setStatus(entry, entry.status.withPause(pause));
        journal.tellDefinitionsChanged();
        return report(entry);
    }

    /** One extra run for a job that is new or behaves otherwise than before, as soon as its gates are open. */
    private void runOnRegister(JobEntry entry, Secrets secrets) {
        if (!entry.job().runOnRegister()) {
            return;
        }
        List<ScheduleDefinition> schedules = entry.schedules.stream()
                .map(active -> active.definition.value())
                .toList();
        // Under the first keys, since a rename is no change of behaviour.
        Job job = entry.job()
                .withKey(jobs.firstKey(entry.key()))
                .withDescription(null)
                .withRunbook(null)
                .withTags(List.of());
        Long fingerprint = Fingerprint.ofJob(
                secrets.mask(job),
                schedules.stream()
                        .map(schedule -> schedule.renamed(jobs::firstKey))
                        .toList());
        if (fingerprint.equals(entry.status.registered())) {
            return;
        }
        jobs.setStatus(entry, entry.status.withRegistered(fingerprint));
        if (entry.status.pauseAt(time.wall()) == null) {
            Optional<Instant> due = schedules.stream()
                    .flatMap(schedule -> calendars.firstOpen(schedule).stream())
                    .min(Comparator.naturalOrder());
            due.ifPresent(at -> admission.enqueueEverywhere(entry, Arrival.at(Execution.Origin.REGISTER, at, null)));
        }
    }

    private JobReport report(JobEntry entry) {
        entry.schedules.forEach(active -> eventSchedules.noteFault(active, jobs::exists));
        return report(entry, time.wall(), jobs.areHeld());
    }

    private JobReport report(JobEntry entry, Instant now, boolean held) {
        JobStatus status = entry.status;
        return new JobReport(
                entry.definition,
                status.pauseAt(now),
                status.state(),
                entry.schedules.stream()
                        .map(active -> report(active, now, held))
                        .toList(),
                jobs.waiting(entry),
                entry.running.size(),
                entry.code());
    }

    private static ScheduleReport report(ActiveSchedule active, Instant now, boolean held) {
        String fault = active.fault == null ? active.chainFault : active.fault;
        // A Croniqfile's schedules are not stored, so they take the times of their job.
        Defined<Job> job = active.job.definition;
        Defined<ScheduleDefinition> schedule = job.inFile()
                ? new Defined<>(active.definition.value(), true, job.createdAt(), job.updatedAt())
                : active.definition;
        // A schedule that is held stands still on purpose, and must not look overdue.
        return new ScheduleReport(schedule, active.timetable, active.progressAt(held ? now : active.position()), fault);
    }
}
