package dev.croniq.plugin.store;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.AuditEvent;
import io.vertx.core.Future;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;

/**
 * Everything that Croniq keeps. Any thread may call it, nothing in it blocks, and a future that succeeds means that the
 * change is on disk. Times are kept to the millisecond.
 */
public interface Store {
    /**
     * Takes the right to schedule, ending any earlier term taken through this store. Fails with a
     * {@link dev.croniq.plugin.SetupException} if the store allows one scheduler and another process is it.
     */
    Future<Term> lead();

    /** Present if several kernels may share this store. They then take their terms through it. */
    default Optional<Membership> membership() {
        return Optional.empty();
    }

    /** Present if it can hold what other programs enqueue. */
    default Optional<Inbox> inbox() {
        return Optional.empty();
    }

    /** Where it is, for a person, without secrets. */
    default String place() {
        return "another database";
    }

    Documents documents();

    History history();

    Logs logs();

    Statistics statistics();

    default Activity activity() {
        throw new OperationException(501, "not_supported", "this store has no timeline");
    }

    AuditLog audit();

    /**
     * Makes one write, and stores the event if that changed anything. A store should do both in one transaction, so that a
     * crash leaves no change without its event.
     */
    default Future<Boolean> changeDocument(AuditEvent event, Function<Documents, Future<Boolean>> write) {
        return write.apply(documents())
                .compose(changed -> changed ? audit().record(event).map(true) : Future.succeededFuture(false));
    }

    /**
     * As {@link #changeDocument}, for a deletion that may take several transactions.
     *
     * @param event for so many letters, always with the same id
     */
    default Future<Long> deleteDeadLetters(LongFunction<AuditEvent> event, Function<History, Future<Long>> delete) {
        return delete.apply(history())
                .compose(count -> audit().record(event.apply(count)).map(count));
    }

    /**
     * Deletes a bounded number of rows that the retention no longer covers, holding up commits only briefly.
     *
     * @return whether there may be more to delete
     */
    Future<Boolean> prune(Retention retention);

    /** Writes a consistent copy to a new file, while the store is in use. */
    Future<Void> backup(Path target);

    /** Opens the contents for a move to or from another store. The caller closes it. */
    Future<Transfer> transfer();

    Future<Void> close();
}
