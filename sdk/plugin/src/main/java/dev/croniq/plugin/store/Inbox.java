package dev.croniq.plugin.store;

import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What other programs have asked for inside their own transactions. An entry stays until a {@link Batch} takes it out, so
 * no position is kept that a late commit could fall behind.
 */
public interface Inbox {
    enum Verb {
        ENQUEUE,
        RESCHEDULE,
        CANCEL
    }

    /**
     * Nobody has checked its values.
     *
     * @param by the database's user who wrote it
     * @param arguments the others, as a JSON object; null if that is too large to read
     */
    record Entry(
            long number,
            Verb verb,
            String jobKey,
            @Nullable String taskId,
            String by,
            Instant at,
            @Nullable String arguments) {}

    /** @param more whether entries were left out for want of room */
    record Page(List<Entry> entries, boolean more) {}

    /**
     * The oldest entries, in order. Those of one task come together, unless they fill a page by themselves.
     *
     * @param changesOnly leaves out every enqueue, and what follows one for the same task
     */
    Future<Page> read(Set<String> exceptJobs, boolean changesOnly);

    /** Whether an entry for any task waits. */
    Future<Boolean> hasTasks();

    /** Whether one waits for this task, that another program may have committed just now. */
    Future<Boolean> hasTask(String jobKey, String taskId);

    /** Completes as soon as something arrives, and at the latest after about a second. Answers whether to read. */
    Future<Boolean> await();

    /** Lets go of what {@link #await} holds, until it is called again. */
    Future<Void> rest();

    /** Waits for the transactions that have written an entry, and makes later ones fail, until a scheduler starts here. */
    Future<Void> shut();

    Future<Void> reopen();
}
