package dev.croniq.feature;

import dev.croniq.plugin.store.Store;
import dev.croniq.plugin.store.Term;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.function.Consumer;

/** How a scheduler comes by its terms. Any thread may call it. */
@FunctionalInterface
public interface Leadership {
    /** For a store that admits one scheduler: there is no lease to lose, and nobody to wait for. */
    static Leadership alone(Store store) {
        return onLoss -> store.lead();
    }

    /**
     * Completes once this node may lead, which is never while another does.
     *
     * @param onLoss gets a {@link java.util.concurrent.CancellationException} if the lease on that term runs out
     */
    Future<Term> nextTerm(Consumer<Throwable> onLoss);

    /** Whether the lease on the latest term still runs, by this node's own monotonic clock. */
    default boolean holds() {
        return true;
    }

    /** The engine of the latest term takes commands now. */
    default void began() {}

    /** The latest term ended with a fault, so another node had better take the next. */
    default void failed() {}

    /** Completes if a start has waited long enough for a first term: the node has a leader to follow, or is not ready. */
    default Future<Void> settled() {
        return Promise.<Void>promise().future();
    }

    /** Whether this node is idle because it is another's turn, rather than for a fault. */
    default boolean standsBy() {
        return false;
    }
}
