package dev.croniq.operations.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.croniqfile.JobEdits;
import dev.croniq.croniqfile.RegistrationEdits;
import dev.croniq.croniqfile.ScheduleEdits;
import dev.croniq.croniqfile.ScheduleLine;
import dev.croniq.engine.Engine;
import dev.croniq.engine.catalog.Catalog;
import dev.croniq.engine.state.JobStatus.Declared;
import dev.croniq.feature.Auditor;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.Diff;
import dev.croniq.feature.JobDiff;
import dev.croniq.feature.code.JobsInCode;
import dev.croniq.feature.reports.InCode;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.ScheduleViews;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Jobs.Registered;
import dev.croniq.plugin.operations.Schedules;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a runner declares at each start, laid over what people have set since. */
record Registration(Auditor auditor, Configuration configuration, Caller caller, Jobs.Register request) {

    Registered applyTo(Engine engine) {
        Catalog catalog = engine.catalog();
        String key = request.jobKey();
        Optional<JobReport> found = catalog.findJob(key);
        if (found.isPresent() && found.get().definition().inFile()) {
            return new Registered(key, "dsl:" + key, Registered.Status.SKIPPED_DSL_PRECEDENCE, false, List.of());
        }
        InCode code = request.application() == null
                ? null
                : new InCode(
                        caller.id(),
                        Checks.name("application", request.application()),
                        Checks.name("version", requireNonNullElse(request.version(), "")));
        InCode keeper = engine.participant(JobsInCode.class)
                .keeper(key, found.map(JobReport::code).orElse(null), code);
        if (keeper != null) {
            String id = catalog.oldestStoredSchedule(key)
                    .map(ScheduleDefinition::id)
                    .orElse("");
            String why =
                    keeper.refusal(key, "this registration changed nothing").getMessage();
            return new Registered(key, id, Registered.Status.SKIPPED_DSL_PRECEDENCE, false, List.of(why));
        }
        String before = formerKey(catalog).orElse(key);
        Job oldJob = catalog.storedJob(before)
                .map(job -> job.withKey(JobEdits.key("job_key", key)))
                .orElseGet(() -> JobEdits.fresh(key));
        // The oldest schedule is the runner's. Any others were added by people, and stay.
        ScheduleDefinition oldSchedule = catalog.oldestStoredSchedule(before)
                .map(schedule -> schedule.withJobKey(key))
                .orElseGet(() -> ScheduleEdits.fresh(engine.newId().toString(), key));
        ScheduleLine line = ScheduleEdits.apply(
                oldSchedule,
                Schedules.Create.of(key, request.schedule(), request.timezone(), request.calendar(), null),
                "schedule");
        Map<String, @Nullable Object> settings = RegistrationEdits.settings(caller, request, line);
        Declared earlier = catalog.declared(before);
        Declared declared = null;
        if (code != null || Boolean.TRUE.equals(request.restoreOmitted())) {
            declared = new Declared(settings.keySet().stream().sorted().toList(), code);
            (earlier == null ? List.<String>of() : earlier.settings())
                    .forEach(name -> settings.putIfAbsent(name, null));
        }
        Job job = JobEdits.apply(caller, oldJob, new Jobs.Save(key, settings));
        ScheduleDefinition schedule = line.definition();
        configuration.owners().requireReach(caller, engine, oldSchedule.calendar(), schedule);
        catalog.check(schedule);
        Map<String, String> state = RegistrationEdits.firstState(caller, request, job);

        if (!before.equals(key)) {
            catalog.rename(before, key);
            engine.audit(auditor.event(caller, "job.rename", "job", key, Map.of("renamed_from", before)));
        }
        JobReport saved = catalog.saveJob(job);
        catalog.saveSchedule(schedule);
        // Code that catches up with a schedule which somebody added takes its place.
        saved.twinOf(schedule).filter(ScheduleDefinition::enabled).ifPresent(twin -> catalog.removeSchedule(twin.id()));
        catalog.declare(key, declared);
        boolean seeds = state != null && saved.state() == null;
        if (state != null) {
            catalog.seedState(key, state);
        }
        if (found.isEmpty() || seeds || !job.equals(oldJob) || !schedule.equals(oldSchedule)) {
            Map<String, Object> diff = JobDiff.between(oldJob, job, configuration.secrets());
            diff.putAll(Diff.between(oldSchedule, schedule));
            engine.audit(auditor.event(caller, "job.register", "job", key, diff));
        }
        boolean active = saved.pause() == null && schedule.enabled();
        return new Registered(
                key,
                schedule.id(),
                active ? Registered.Status.REGISTERED : Registered.Status.REGISTERED_INACTIVE,
                found.isEmpty(),
                Stream.concat(
                                ScheduleViews.warnings(schedule).stream(),
                                ScheduleEdits.passed(schedule, engine.now()).stream())
                        .toList());
    }

    /** Only a job that is not there yet takes another over, so the setting may stay in the code. */
    private Optional<String> formerKey(Catalog catalog) {
        return Optional.ofNullable(request.settings().get("renamed_from"))
                .map(old -> JobEdits.key("renamed_from", old.toString()))
                .filter(old -> catalog.storedJob(request.jobKey()).isEmpty()
                        && catalog.storedJob(old).isPresent());
    }
}
