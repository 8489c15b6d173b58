package dev.croniq.runner;

import dev.croniq.runner.transport.StoredTask;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where a task stands. */
public final class TaskStatus<T> {
    private final StoredTask task;
    private final Function<Map<String, String>, T> payload;

    TaskStatus(StoredTask task, Function<Map<String, String>, T> payload) {
        this.task = task;
        this.payload = payload;
    }

    public String id() {
        return task.id();
    }

    /** Of its newest attempt, for {@link Producer#await} and for its log. */
    public String executionId() {
        return task.executionId();
    }

    /** {@code queued}, {@code claimed}, {@code completed}, {@code failed}, {@code dead} or {@code cancelled}. */
    public String state() {
        return task.state();
    }

    public boolean finished() {
        return !state().equals("queued") && !state().equals("claimed");
    }

    /** Counts from 1. */
    public int attempt() {
        return task.attempt();
    }

    /** When this attempt is or was due. */
    public Instant runAt() {
        return task.runAt();
    }

    public @Nullable String error() {
        return task.error();
    }

    /**
     * It is read only now, so that a task whose payload no longer fits its class can still be found.
     *
     * @throws PermanentFailure if it cannot be read
     */
    public T payload() {
        return payload.apply(task.metadata());
    }

    @Override
    public String toString() {
        return "task %s is %s, attempt %d due at %s".formatted(id(), state(), attempt(), runAt());
    }
}
