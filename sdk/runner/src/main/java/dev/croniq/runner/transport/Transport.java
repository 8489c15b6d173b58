package dev.croniq.runner.transport;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * The calls that runners and producers make to a server. No method blocks. A call that the server refused fails with a
 * {@link RefusedException}; after any other failure, nobody knows whether it took effect.
 */
public interface Transport extends AutoCloseable {
    /** Cancelling the future withdraws a poll that is still parked. */
    CompletableFuture<Poll.Reply> poll(Poll poll);

    CompletableFuture<?> events(String executionId, List<LogEvent> events);

    CompletableFuture<JobSet.Reply> declare(JobSet declaration);

    /** Answers the server's warnings about the job. */
    CompletableFuture<List<String>> register(Registration registration);

    /**
     * Answers one result for each trigger, in order. Never sent twice, since that could run a job twice.
     *
     * @param triggers the fields of each, by their names in the API
     */
    CompletableFuture<List<Triggered>> trigger(List<Map<String, Object>> triggers);

    /** Answers once the execution has finished, or as it stands after {@code waitMs}. */
    CompletableFuture<ExecutionStatus> execution(String executionId, long waitMs);

    CompletableFuture<?> cancel(String executionId);

    /** @param fields by their names in the API */
    default CompletableFuture<StoredTask> putTask(String jobKey, String id, Map<String, Object> fields) {
        return noTasks();
    }

    default CompletableFuture<StoredTask> task(String jobKey, String id) {
        return noTasks();
    }

    default CompletableFuture<StoredTask> cancelTask(String jobKey, String id) {
        return noTasks();
    }

    private CompletableFuture<StoredTask> noTasks() {
        return CompletableFuture.failedFuture(
                new UnsupportedOperationException(getClass().getName() + " carries no tasks"));
    }

    @Override
    default void close() {}
}
