package dev.croniq.spring;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A change that cannot be part of a transaction, and so follows its commit. */
final class AfterCommit implements TransactionSynchronization {
    private final Runnable change;
    private final Set<Object> laterSavepoints = Collections.newSetFromMap(new IdentityHashMap<>());
    private boolean settled;

    private AfterCommit(Runnable change) {
        this.change = change;
    }

    static void register(Runnable change) {
        TransactionSynchronizationManager.registerSynchronization(new AfterCommit(change));
    }

    @Override
    public void savepoint(Object savepoint) {
        laterSavepoints.add(savepoint);
    }

    @Override
    public void savepointRollback(Object savepoint) {
        settled |= !laterSavepoints.contains(savepoint);
    }

    /** A failure here reaches whoever committed. */
    @Override
    public void afterCommit() {
        if (!settled) {
            settled = true;
            change.run();
        }
    }

    /** Spring leaves out {@link #afterCommit} once another has thrown, and for those that were added within one. */
    @Override
    public void afterCompletion(int status) {
        if (status == STATUS_COMMITTED) {
            afterCommit();
        }
    }
}
