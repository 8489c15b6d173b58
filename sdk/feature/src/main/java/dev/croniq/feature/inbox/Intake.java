package dev.croniq.feature.inbox;

import dev.croniq.feature.reports.SchedulerView;
import dev.croniq.feature.tasks.TaskTable;
import dev.croniq.plugin.operations.Triggers;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the inbox needs of one turn of the scheduler. A call that throws an {@code OperationException} has changed nothing. */
public interface Intake {
    interface Turns {
        /** Runs the command in one turn, which knows those tasks, and answers once that is on disk. */
        <T> Future<T> ask(Collection<String> taskIds, Function<Intake, T> command);
    }

    /** It is the same object throughout a term, and another in the next. */
    SchedulerView scheduler();

    TaskTable tasks();

    boolean hasJob(String jobKey);

    /** The key that the job has now, if it was renamed. */
    String currentKey(String jobKey);

    /** The execution that an idempotency key stands for. */
    @Nullable
    UUID holderOf(String jobKey, String idempotencyKey);

    void freeKey(String jobKey, String idempotencyKey, UUID holder);

    /** Whatever the job's {@code max_queue_depth}, since nobody is there to be told to try again. */
    void trigger(Triggers.One trigger);

    /** Records a run that cannot start as a dead letter. */
    void bury(Triggers.One run, @Nullable String taskId, String error, boolean replayable);

    /** Lets tasks start, which a new term holds back while calls for them wait. */
    void releaseTasks();

    /** Takes the entry out of the inbox, in the commit of this turn. */
    void take(long entry);
}
