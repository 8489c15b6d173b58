package dev.croniq.plugin.store;

import io.vertx.core.Future;
import java.time.Instant;
import java.util.Set;

/** The right to write the scheduler's state, held by one kernel at a time. */
public interface Term {
    /**
     * Reads all that a scheduler needs to carry on.
     *
     * @param kinds the kinds of document to read
     * @param keyedSince how far back executions with an idempotency key matter
     */
    Future<Snapshot> load(Set<String> kinds, Instant keyedSince);

    /**
     * Stores the whole batch or none of it. After a failure the caller cannot know which, so it must take a new term
     * and reload. Fails once a later term has begun.
     */
    Future<Void> commit(Batch batch);

    ParkedExecutions parked();

    /** Lets another kernel lead at once. */
    Future<Void> resign();
}
