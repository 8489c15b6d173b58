package dev.croniq.runner;

/** A {@link Handler} that is given its task's payload. */
@FunctionalInterface
public interface TaskHandler<T> {
    void handle(T payload, JobContext job) throws Exception;
}
