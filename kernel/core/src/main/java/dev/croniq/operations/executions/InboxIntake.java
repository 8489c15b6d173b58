package dev.croniq.operations.executions;

import dev.croniq.engine.Engine;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.feature.inbox.Intake;
import dev.croniq.feature.tasks.TaskTable;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Triggers;
import dev.croniq.runtime.commits.Scheduler;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.Comparator;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The engine, as the inbox sees it. */
public record InboxIntake(Engine scheduler) implements Intake {
    public static Turns turnsOf(Scheduler scheduler) {
        return new Turns() {
            @Override
            public <T> Future<T> ask(Collection<String> taskIds, Function<Intake, T> command) {
                return scheduler.ask(taskIds, engine -> command.apply(new InboxIntake(engine)));
            }
        };
    }

    @Override
    public TaskTable tasks() {
        return scheduler.tasks();
    }

    @Override
    public boolean hasJob(String jobKey) {
        return scheduler.liveJobs().exists(jobKey);
    }

    @Override
    public String currentKey(String jobKey) {
        if (hasJob(jobKey) || scheduler.liveJobs().findRetired(jobKey) != null) {
            return jobKey;
        }
        return scheduler.liveJobs().all().stream()
                .filter(job -> job.status.formerKeys().contains(jobKey))
                .max(Comparator.comparing(job -> job.status.createdAt()))
                .map(JobEntry::key)
                .orElse(jobKey);
    }

    @Override
    public @Nullable UUID holderOf(String jobKey, String idempotencyKey) {
        return scheduler.triggers().keys().find(jobKey, idempotencyKey);
    }

    @Override
    public void freeKey(String jobKey, String idempotencyKey, UUID holder) {
        scheduler.triggers().keys().forget(jobKey, idempotencyKey, holder);
    }

    @Override
    public void trigger(Triggers.One trigger) {
        scheduler.triggers().trigger(TriggerOperations.checked(Caller.SYSTEM, trigger), true);
    }

    @Override
    public void bury(Triggers.One run, @Nullable String taskId, String error, boolean replayable) {
        scheduler
                .triggers()
                .bury(
                        scheduler.liveJobs().find(run.jobKey()),
                        TriggerOperations.checked(Caller.SYSTEM, run),
                        taskId,
                        error,
                        replayable);
    }

    @Override
    public void releaseTasks() {
        scheduler.holdTasks(false);
    }

    @Override
    public void take(long entry) {
        scheduler.triggers().takeFromInbox(entry);
    }
}
