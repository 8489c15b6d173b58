package dev.croniq.operations.catalog;

import dev.croniq.croniqfile.JobEdits;
import dev.croniq.engine.Engine;
import dev.croniq.feature.Auditor;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.JobDiff;
import dev.croniq.feature.Owners;
import dev.croniq.feature.ScheduleChanges;
import dev.croniq.feature.code.JobsInCode;
import dev.croniq.feature.reports.Chain;
import dev.croniq.feature.reports.InCode;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.JobViews;
import dev.croniq.feature.reports.MaskedCommands;
import dev.croniq.feature.reports.SkipPages;
import dev.croniq.feature.turns.JobView;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.store.Store;
import dev.croniq.runtime.commits.Scheduler;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

public record JobOperations(
        Scheduler scheduler, Store store, InstantSource clock, Auditor auditor, Configuration configuration)
        implements Jobs {
    private static final int USUAL_SKIPS = 100;

    @Override
    public Future<List<JobView>> list(Caller caller, Operation.None request) {
        return scheduler.withJobs(
                caller, jobs -> jobs.stream().map(job -> view(caller, job)).toList());
    }

    @Override
    public Future<JobView> get(Caller caller, Key request) {
        return scheduler
                .read(engine -> engine.catalog().job(request.jobKey()))
                .compose(job -> scheduler.offLoop(() -> view(caller, job)));
    }

    @Override
    public Future<JobView> create(Caller caller, Create request) {
        String key = request.jobKey();
        return change(caller, engine -> {
            Optional<Job> stored = engine.catalog().storedJob(key);
            if (stored.isPresent() && Boolean.TRUE.equals(request.createOnly())) {
                throw OperationException.conflict("job_exists", "there is a job '%s' already".formatted(key));
            }
            Job old = stored.orElseGet(() -> JobEdits.fresh(key));
            Save save = new Save(key, null, request.schedules(), request.settings());
            return save(engine, caller, stored.isPresent() ? "job.update" : "job.create", old, save);
        });
    }

    @Override
    public Future<JobView> update(Caller caller, Save request) {
        return change(caller, engine -> {
            Job old = engine.job(request.jobKey())
                    .requireVersion(request.ifMatch())
                    .job();
            return save(engine, caller, "job.update", old, request);
        });
    }

    @Override
    public Future<Void> delete(Caller caller, Delete request) {
        return scheduler.tell(engine -> {
            String key = request.jobKey();
            InCode code = engine.catalog().findJob(key).map(JobReport::code).orElse(null);
            boolean live = engine.participant(JobsInCode.class).keeper(key, code, null) != null;
            if (code != null && (live || !Boolean.TRUE.equals(request.force()))) {
                throw code.refusal(key, "take it out there, or force the deletion once no copy of it is running");
            }
            delete(engine, caller, request);
        });
    }

    void delete(Engine engine, Caller caller, Delete request) {
        String key = request.jobKey();
        if (engine.catalog()
                .findJob(key)
                .filter(job -> !job.definition().inFile())
                .isPresent()) {
            Checks.unused("job", key, caller.named(engine.catalog().followers(key)), request.force());
        }
        Object last = engine.catalog()
                .storedJob(key)
                .map(job -> JobDiff.between(job, Job.named(key), configuration.secrets()))
                .orElse(null);
        engine.catalog().removeJob(key);
        audit(engine, caller, "job.delete", key, last);
    }

    @Override
    public Future<JobView> rename(Caller caller, Rename request) {
        caller.requireJob(JobEdits.key("new_key", request.newKey()));
        return change(caller, engine -> {
            engine.catalog().findJob(request.jobKey()).ifPresent(JobReport::requireNotInCode);
            Owners.requireStepsFollow(caller, engine.catalog().followers(request.jobKey()), engine::job);
            JobReport job = engine.catalog().rename(request.jobKey(), request.newKey());
            audit(engine, caller, "job.rename", request.newKey(), Map.of("renamed_from", request.jobKey()));
            return job;
        });
    }

    @Override
    public Future<List<Retired>> retired(Caller caller, Operation.None request) {
        return scheduler.read(engine -> engine.catalog().retired().stream()
                .filter(job -> caller.mayUse(job.jobKey()))
                .toList());
    }

    @Override
    public Future<JobView> activate(Caller caller, Activate request) {
        return change(caller, engine -> {
            JobReport job = engine.catalog().resume(request.jobKey(), request.at());
            audit(
                    engine,
                    caller,
                    "job.activate",
                    request.jobKey(),
                    request.at() == null ? null : Map.of("at", request.at()));
            return job;
        });
    }

    @Override
    public Future<JobView> deactivate(Caller caller, Deactivate request) {
        String reason = request.reason() == null ? null : Checks.name("reason", request.reason());
        return change(caller, engine -> {
            JobReport job = engine.catalog().pause(request.jobKey(), caller.name(), reason);
            audit(engine, caller, "job.deactivate", request.jobKey(), reason == null ? null : Map.of("reason", reason));
            return job;
        });
    }

    @Override
    public Future<Registered> register(Caller caller, Register request) {
        return scheduler.ask(engine -> new Registration(auditor, configuration, caller, request).applyTo(engine));
    }

    @Override
    public Future<List<Standing>> states(Caller caller, Operation.None request) {
        Instant now = clock.instant();
        return scheduler.withJobs(
                caller,
                jobs -> jobs.stream().map(job -> JobViews.standing(job, now)).toList());
    }

    @Override
    public Future<List<Skip>> skips(Caller caller, Skips request) {
        int limit = Checks.within("limit", request.limit(), USUAL_SKIPS, 1, Checks.BATCH);
        String key = request.jobKey();
        // The history of a job outlives it, so only a key with neither is unknown.
        return new SkipPages(
                        store.history(),
                        scheduler::offLoop,
                        () -> scheduler.read(engine -> new Chain(engine, key)),
                        request,
                        limit)
                .read()
                .compose(skips -> skips.isEmpty()
                        ? scheduler.read(engine -> engine.job(key)).map(skips)
                        : Future.succeededFuture(skips));
    }

    @Override
    public Future<List<TagCount>> tags(Caller caller, Tags request) {
        if (request.entity() == Tags.Entity.RUNNERS) {
            Caller able = caller.at(Scope.RUNNERS_READ);
            return scheduler
                    .read(engine -> engine.work().runners(able))
                    .map(runners -> JobViews.count(
                            runners.stream().map(runner -> runner.profile().tags())));
        }
        return scheduler.withJobs(
                caller.at(Scope.JOBS_READ),
                jobs -> JobViews.count(jobs.stream().map(job -> job.job().tags())));
    }

    /** The edit is laid over what the caller sees, so that no answer tells whether a guess at a hidden value was right. */
    private JobReport save(Engine engine, Caller caller, String action, Job old, Save request) {
        Optional<JobReport> live = engine.catalog().findJob(old.key()).map(JobReport::requireNotInCode);
        var asked = JobViews.schedulesAskedBy(request, live);
        JobViews.requireAsRead(request.settings(), live, configuration.secrets());
        boolean paused = live.map(JobReport::pause).isPresent();
        MaskedCommands masks = new MaskedCommands(configuration.secrets());
        Save edit = JobEdits.settingsAmong(old.key(), request.settings(), paused);
        Job job = masks.restore(JobEdits.apply(caller, masks.shownTo(caller, old), edit), old);
        var schedules = new ScheduleChanges(caller, engine, configuration.owners(), live, job).to(asked, engine::newId);
        engine.catalog().saveJob(job, schedules.saved(), schedules::drops);
        if (live.isEmpty()) {
            // It may have been retired from an application's code.
            engine.catalog().declare(job.key(), null);
        }
        audit(engine, caller, action, job.key(), JobDiff.between(old, job, configuration.secrets()));
        schedules.events(auditor).forEach(engine::audit);
        return engine.job(job.key());
    }

    private Future<JobView> change(Caller caller, Function<Engine, JobReport> command) {
        return scheduler.ask(command).compose(job -> scheduler.offLoop(() -> view(caller, job)));
    }

    private JobView view(Caller caller, JobReport job) {
        return configuration.view(job, caller);
    }

    private void audit(Engine engine, Caller caller, String action, String key, @Nullable Object diff) {
        engine.audit(auditor.event(caller, action, "job", key, diff));
    }
}
