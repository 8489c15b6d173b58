package dev.croniq.plugin.store;

import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the kernels that share a store know of each other. The store only keeps the facts, on its own clock; the kernels
 * decide when a lease has run out. {@link #report} and {@link #roll} never wait for a commit.
 */
public interface Membership {
    /** The details of a node that shares the store with no other. */
    String ALONE = "{\"alone\":true}";

    /** Notes that the node is alive now, and replaces its details, which are JSON. */
    Future<Void> report(String nodeId, String details);

    Future<Roll> roll();

    /**
     * Begins the term after this one, for this node. Of several callers one wins, and the others get nothing. It must
     * not wait for ever on a leader that froze in mid-commit.
     */
    Future<Optional<Term>> succeed(long term, String nodeId);

    Future<Void> remove(String nodeId);

    /**
     * @param now on the store's clock
     * @param leaderId the node that began the term, unless it has resigned
     * @param members ordered by id
     */
    record Roll(Instant now, long term, @Nullable String leaderId, List<Member> members) {}

    /**
     * @param silence since its last report
     * @param connected false once the store knows that the connection behind that report is gone
     */
    record Member(String id, String details, Duration silence, boolean connected) {
        /** On the store's clock. Long enough for a pause to collect garbage, or a machine that is very busy. */
        private static final Duration LEASE = Duration.ofSeconds(7);
        /** A node whose connection has closed is dead or knows of it, so there is no need to wait out its lease. */
        private static final Duration DISCONNECTED = Duration.ofMillis(1500);

        public boolean isAlive() {
            return silence.compareTo(connected ? LEASE : DISCONNECTED) < 0;
        }
    }
}
