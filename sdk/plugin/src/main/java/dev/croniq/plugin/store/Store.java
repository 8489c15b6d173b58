package dev.croniq.plugin.store;

import io.vertx.core.Future;
import java.nio.file.Path;
import java.util.Optional;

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

    Documents documents();

    History history();

    Logs logs();

    Statistics statistics();

    AuditLog audit();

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
