package dev.croniq.operations.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.croniqfile.JobEdits;
import dev.croniq.croniqfile.ScheduleEdits;
import dev.croniq.croniqfile.ScheduleLine;
import dev.croniq.engine.Engine;
import dev.croniq.feature.Auditor;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.Diff;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.ScheduleReport;
import dev.croniq.feature.reports.ScheduleViews;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Schedules;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.Versions;
import dev.croniq.runner.common.Glob;
import dev.croniq.runtime.commits.Scheduler;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;

public record ScheduleOperations(Scheduler scheduler, Auditor auditor, Configuration configuration)
        implements Schedules {

    private record Found(ScheduleReport schedule, JobReport job) {
        ScheduleDefinition definition() {
            return schedule.definition().value();
        }

        ScheduleView view() {
            return ScheduleViews.of(schedule, job);
        }
    }

    @Override
    public Future<List<ScheduleView>> list(Caller caller, Filter request) {
        String key = request.jobKey();
        if (key == null) {
            return scheduler.withJobs(caller, ScheduleOperations::views);
        }
        if (Glob.hasWildcards(key)) {
            return scheduler.withJobs(
                    caller,
                    all -> views(all.stream()
                            .filter(job -> Glob.matches(key, job.job().key()))
                            .toList()));
        }
        return scheduler
                .read(engine -> engine.catalog().findJob(key))
                .compose(job -> scheduler.offLoop(() -> views(job.stream().toList())));
    }

    @Override
    public Future<ScheduleView> get(Caller caller, Id request) {
        return scheduler
                .read(engine -> find(engine, caller, request.id()))
                .compose(found -> scheduler.offLoop(found::view));
    }

    @Override
    public Future<ScheduleView> create(Caller caller, Create request) {
        return scheduler
                .ask(engine -> {
                    JobReport job = engine.catalog().job(request.jobKey());
                    ScheduleDefinition fresh =
                            ScheduleEdits.fresh(engine.newId().toString(), request.jobKey());
                    var twin = job.twinOf(ScheduleEdits.apply(fresh, request, "cron_expression")
                            .definition());
                    if (twin.isEmpty() && job.schedules().size() >= MOST_PER_JOB) {
                        throw OperationException.conflict(
                                "too_many", "a job has %d schedules at most".formatted(MOST_PER_JOB));
                    }
                    return save(
                            engine,
                            caller,
                            twin.isEmpty() ? "schedule.create" : "schedule.update",
                            twin.orElse(fresh),
                            request);
                })
                .compose(found -> scheduler.offLoop(found::view));
    }

    @Override
    public Future<ScheduleView> update(Caller caller, Update request) {
        return scheduler
                .ask(engine -> {
                    var old = find(engine, caller, request.id()).schedule().definition();
                    Versions.require(request.ifMatch(), old.version(), "schedule", request.id());
                    return save(engine, caller, "schedule.update", old.value(), request);
                })
                .compose(found -> scheduler.offLoop(found::view));
    }

    @Override
    public Future<Void> delete(Caller caller, Id request) {
        return scheduler.tell(engine -> {
            Found found = find(engine, caller, request.id());
            ScheduleDefinition old = found.definition();
            // One that somebody added before the job came into code can only be removed here.
            if (engine.catalog()
                    .oldestStoredSchedule(old.jobKey())
                    .filter(own -> own.id().equals(old.id()))
                    .isPresent()) {
                found.job().requireNotInCode();
            }
            engine.catalog().removeSchedule(old.id());
            engine.audit(auditor.event(caller, "schedule.delete", "schedule", old.id(), old));
        });
    }

    private Found save(Engine engine, Caller caller, String action, ScheduleDefinition old, Saved edit) {
        ScheduleLine line = ScheduleEdits.apply(old, edit, "cron_expression");
        ScheduleEdits.requireApplied(old, line.definition(), edit, engine.now());
        Job job = engine.catalog().job(old.jobKey()).requireNotInCode().job();
        Job.Mode mode = requireNonNullElse(line.mode(), job.mode());
        if (mode != job.mode()) {
            caller.require(Scope.JOBS_WRITE);
            JobEdits.requireNoNewConflict(job, job.withMode(mode));
        }
        configuration.owners().requireReach(caller, engine, old.calendar(), line.definition());
        ScheduleViews.requireNoNewTwin(engine.job(job.key()), old, line.definition());
        engine.catalog().saveSchedule(line.definition());
        Map<String, Object> diff = Diff.between(old, line.definition());
        diff.put("job_key", job.key());
        if (mode != job.mode()) {
            engine.catalog().saveJob(job.withMode(mode));
            diff.put("execution_mode", Diff.of(job.mode(), mode));
        }
        engine.audit(auditor.event(caller, action, "schedule", old.id(), diff));
        return find(engine, caller, old.id());
    }

    private static Found find(Engine engine, Caller caller, String id) {
        ScheduleReport schedule = engine.catalog().schedule(id);
        String key = schedule.definition().value().jobKey();
        caller.requireJob(key, "schedule", id);
        return new Found(schedule, engine.catalog().job(key));
    }

    private static List<ScheduleView> views(List<JobReport> jobs) {
        return jobs.stream()
                .flatMap(job -> job.schedules().stream().map(schedule -> ScheduleViews.of(schedule, job)))
                .toList();
    }
}
