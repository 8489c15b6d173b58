package dev.croniq.feature;

import dev.croniq.croniqfile.ScheduleEdits;
import dev.croniq.croniqfile.ScheduleLine;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.SchedulerView;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Schedules;
import dev.croniq.plugin.operations.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the save of a job does to its schedules. All is checked here, so that the save is made whole or not at all. */
public final class ScheduleChanges {
    private final Caller caller;
    private final SchedulerView scheduler;
    private final Owners owners;
    private final Job job;
    private final Map<String, ScheduleDefinition> before = new LinkedHashMap<>();
    /** Null while the save leaves the schedules alone. */
    private @Nullable Map<String, ScheduleDefinition> after;

    /** @param job as it will be saved */
    public ScheduleChanges(Caller caller, SchedulerView scheduler, Owners owners, Optional<JobReport> live, Job job) {
        this.caller = caller;
        this.scheduler = scheduler;
        this.owners = owners;
        this.job = job;
        live.stream()
                .flatMap(found -> found.schedules().stream())
                .map(schedule -> schedule.definition().value().withFirstKey(null))
                .forEach(schedule -> before.put(schedule.id(), schedule));
    }

    /** @param entries all that the job is to have; null changes none */
    public ScheduleChanges to(@Nullable List<Jobs.ScheduleEdit> entries, Supplier<UUID> ids) {
        if (entries == null) {
            return this;
        }
        if (entries.size() > Schedules.MOST_PER_JOB) {
            throw OperationException.invalidValue("schedules", "may be %d at most".formatted(Schedules.MOST_PER_JOB));
        }
        // A new entry that is the same as one of these takes its place, so that a script can run twice.
        Map<String, ScheduleDefinition> unnamed = new HashMap<>(before);
        entries.forEach(entry -> unnamed.remove(entry.triggerId()));
        Map<ScheduleDefinition, ScheduleDefinition> spare = new HashMap<>();
        unnamed.values().forEach(schedule -> spare.put(schedule.form(), schedule));
        Map<ScheduleDefinition, ScheduleDefinition> byForm = new HashMap<>();
        Map<String, ScheduleDefinition> all = new LinkedHashMap<>();
        for (Jobs.ScheduleEdit entry : entries) {
            try {
                ScheduleDefinition edited = edited(entry, ids);
                ScheduleDefinition schedule =
                        entry.triggerId() == null ? spare.getOrDefault(edited.form(), edited) : edited;
                requireNoNewTwin(schedule, byForm.put(schedule.form(), schedule));
                if (all.containsKey(schedule.id())) {
                    throw OperationException.invalidValue("trigger_id", "is there twice");
                }
                check(schedule);
                all.put(schedule.id(), schedule);
            } catch (OperationException refusal) {
                throw within("schedules[%d].".formatted(all.size()), refusal);
            }
        }
        if (!all.equals(before)) {
            caller.require(Scope.SCHEDULES_WRITE);
        }
        after = all;
        return this;
    }

    /** Those that are new or edited. */
    public List<ScheduleDefinition> saved() {
        return after == null
                ? List.of()
                : after.values().stream().filter(this::isChanged).toList();
    }

    public boolean drops(String id) {
        return after != null && !after.containsKey(id);
    }

    /** As if each had been changed by a call of its own. */
    public List<AuditEvent> events(Auditor auditor) {
        List<AuditEvent> events = new ArrayList<>();
        for (ScheduleDefinition schedule : saved()) {
            Map<String, Object> diff = Diff.between(old(schedule.id()), schedule);
            diff.put("job_key", job.key());
            String action = before.containsKey(schedule.id()) ? "schedule.update" : "schedule.create";
            events.add(auditor.event(caller, action, "schedule", schedule.id(), diff));
        }
        before.values().stream()
                .filter(old -> drops(old.id()))
                .forEach(old -> events.add(auditor.event(caller, "schedule.delete", "schedule", old.id(), old)));
        return events;
    }

    private ScheduleDefinition old(String id) {
        return before.getOrDefault(id, ScheduleEdits.fresh(id, job.key()));
    }

    private boolean isChanged(ScheduleDefinition schedule) {
        return !schedule.equals(before.get(schedule.id()));
    }

    private ScheduleDefinition edited(Jobs.ScheduleEdit entry, Supplier<UUID> ids) {
        String id = entry.triggerId();
        if (id != null && !before.containsKey(id)) {
            throw OperationException.invalidValue("trigger_id", "is no schedule of this job; leave it out to add one");
        }
        if (id == null && entry.cronExpression() == null) {
            throw OperationException.invalidValue("cron_expression", "must be given for a new schedule");
        }
        ScheduleLine line = ScheduleEdits.apply(old(id == null ? ids.get().toString() : id), entry, "cron_expression");
        if (line.mode() != null && line.mode() != job.mode()) {
            throw OperationException.invalidValue(
                    "cron_expression", "has another mode than the job; give it as the job's execution_mode");
        }
        return line.definition();
    }

    /** One that stays as it is may have stopped, or passed, since it was saved. */
    private void check(ScheduleDefinition schedule) {
        if (isChanged(schedule)) {
            ScheduleDefinition old = old(schedule.id());
            ScheduleEdits.requireNotNewlyPassed(old, schedule, scheduler.now());
            owners.requireReach(caller, scheduler, old.calendar(), schedule);
            scheduler.check(schedule);
        }
    }

    private void requireNoNewTwin(ScheduleDefinition schedule, @Nullable ScheduleDefinition twin) {
        if (twin != null && schedule.enabled() && (isChanged(schedule) || isChanged(twin))) {
            throw OperationException.conflict(
                    "duplicate_schedule", "an earlier schedule is the same, so each run would be doubled");
        }
    }

    private static OperationException within(String place, OperationException refusal) {
        String field =
                refusal.details().getOrDefault("field", "cron_expression").toString();
        String message = refusal.getMessage();
        return new OperationException(
                refusal.status(),
                refusal.code(),
                place + (message.startsWith(field) ? message : field + ": " + message),
                Map.of("field", place + field));
    }
}
