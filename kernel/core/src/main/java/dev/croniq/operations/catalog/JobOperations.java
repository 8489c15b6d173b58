package dev.croniq.operations.catalog;

import dev.croniq.engine.Engine;
import dev.croniq.feature.Auditor;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.JobViews;
import dev.croniq.feature.reports.MaskedCommands;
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
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
    public Future<JobView> create(Caller caller, Save request) {
        return change(caller, engine -> {
            Job job = edited(caller, JobEdits.fresh(request.jobKey()), request);
            if (engine.catalog()
                    .findJob(job.key())
                    .filter(old -> !old.definition().inFile())
                    .isPresent()) {
                throw OperationException.conflict("job_exists", "there is a job '%s' already".formatted(job.key()));
            }
            JobReport saved = engine.catalog().saveJob(job);
            audit(engine, caller, "job.create", job.key(), diff(Job.named(job.key()), job));
            return saved;
        });
    }

    @Override
    public Future<JobView> update(Caller caller, Save request) {
        return change(caller, engine -> {
            Job old = engine.catalog().job(request.jobKey()).job();
            Job job = edited(caller, old, request);
            JobReport saved = engine.catalog().saveJob(job);
            audit(engine, caller, "job.update", job.key(), diff(old, job));
            return saved;
        });
    }

    @Override
    public Future<Void> delete(Caller caller, Key request) {
        return scheduler.tell(engine -> {
            engine.catalog().removeJob(request.jobKey());
            audit(engine, caller, "job.delete", request.jobKey(), null);
        });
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
    public Future<JobView> deactivate(Caller caller, Key request) {
        return change(caller, engine -> {
            JobReport job = engine.catalog().pause(request.jobKey(), caller.name());
            audit(engine, caller, "job.deactivate", request.jobKey(), null);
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
        // The history of a job outlives it, so only a key with neither is unknown.
        return store.history()
                .skips(request.jobKey(), request.since(), request.until(), limit)
                .compose(skips -> skips.isEmpty()
                        ? scheduler
                                .read(engine -> engine.catalog().job(request.jobKey()))
                                .map(skips)
                        : Future.succeededFuture(skips));
    }

    @Override
    public Future<List<TagCount>> tags(Caller caller, Tags request) {
        if (request.entity() == Tags.Entity.RUNNERS) {
            caller.require(Scope.RUNNERS_READ);
            return scheduler
                    .read(engine -> engine.work().runners())
                    .map(runners -> count(
                            runners.stream().map(runner -> runner.profile().tags())));
        }
        caller.require(Scope.JOBS_READ);
        return scheduler.withJobs(
                caller, jobs -> count(jobs.stream().map(job -> job.job().tags())));
    }

    /** The edit is laid over what the caller sees, so that no answer tells whether a guess at a hidden value was right. */
    private Job edited(Caller caller, Job old, Save request) {
        MaskedCommands masks = new MaskedCommands(configuration.secrets());
        return masks.restore(JobEdits.apply(caller, masks.shownTo(caller, old), request), old);
    }

    private static List<TagCount> count(Stream<List<String>> tags) {
        return tags
                .flatMap(each -> each.stream().distinct())
                .collect(Collectors.groupingBy(tag -> tag, Collectors.counting()))
                .entrySet()
                .stream()
                .map(tag -> new TagCount(tag.getKey(), tag.getValue()))
                .sorted(Comparator.comparingLong(TagCount::count).reversed().thenComparing(TagCount::tag))
                .toList();
    }

    private Future<JobView> change(Caller caller, Function<Engine, JobReport> command) {
        return scheduler.ask(command).compose(job -> scheduler.offLoop(() -> view(caller, job)));
    }

    private JobView view(Caller caller, JobReport job) {
        return JobViews.of(job, caller, configuration.secrets());
    }

    private Object diff(Job before, Job after) {
        return JobDiff.between(before, after, configuration.secrets());
    }

    private void audit(Engine engine, Caller caller, String action, String key, @Nullable Object diff) {
        engine.audit(auditor.event(caller, action, "job", key, diff));
    }
}
