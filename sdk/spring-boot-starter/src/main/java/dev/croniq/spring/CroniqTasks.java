package dev.croniq.spring;

import dev.croniq.runner.TaskStatus;
import java.time.Instant;
import java.util.Optional;

/**
 * The tasks of one job, by the application's own ids. A change has no result, since it is applied only once the
 * transaction around it has committed.
 */
public interface CroniqTasks<T> {
    /** Creates the task, or gives the one that waits under this id a new payload and time. */
    void schedule(String id, T payload, Instant when);

    /** Does nothing unless the task waits. */
    void reschedule(String id, Instant when);

    /** Does nothing unless the task waits or runs. */
    void cancel(String id);

    /** Does not see what the present transaction has changed. */
    Optional<TaskStatus<T>> find(String id);
}
