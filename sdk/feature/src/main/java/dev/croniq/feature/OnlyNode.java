package dev.croniq.feature;

import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.store.Membership;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Leads on a store that several nodes could share, when no plugin coordinates them. It refuses to be one of two. */
public final class OnlyNode extends VerticleBase {
    private static final long REPORT_MILLIS = 1000;
    /** A node that has died may look alive for a while, but it does not report again. */
    private static final Duration WATCH = Duration.ofMillis(2500);

    private final String id = UUID.randomUUID().toString();
    private final Membership nodes;
    private long reporting = -1;

    public OnlyNode(Membership nodes) {
        this.nodes = nodes;
    }

    @Override
    public Future<?> start() {
        reporting = vertx.setPeriodic(REPORT_MILLIS, timer -> nodes.report(id, Membership.ALONE));
        return nodes.report(id, Membership.ALONE)
                .compose(reported -> another(Membership.Member::isAlive))
                .compose(maybe -> maybe
                        ? vertx.timer(WATCH.toMillis())
                                .compose(later -> another(node -> node.silence().compareTo(WATCH) < 0))
                        : Future.succeededFuture(false))
                .compose(there -> there
                        ? stop().transform(gone -> Future.failedFuture(
                                new SetupException("another node is using this database, and running beside it "
                                        + ProvidedBy.Missing.advice(Coordinator.class))))
                        : Future.succeededFuture());
    }

    @Override
    public Future<?> stop() {
        // A report after the removal would put this node back on the roll.
        vertx.cancelTimer(reporting);
        return nodes.remove(id).timeout(1, TimeUnit.SECONDS).otherwiseEmpty();
    }

    private Future<Boolean> another(Predicate<Membership.Member> counts) {
        return nodes.roll()
                .map(roll -> roll.members().stream().anyMatch(node -> !node.id().equals(id) && counts.test(node)));
    }
}
