package dev.croniq.cluster;

import dev.croniq.feature.Leadership;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.store.Membership;
import dev.croniq.plugin.store.Membership.Member;
import dev.croniq.plugin.store.Membership.Roll;
import dev.croniq.plugin.store.Term;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reports to the store, reads the roll, and takes the next term once the present one is free. Safety does not rest on
 * it: the store refuses the commits of a term that has ended. Its state belongs to its own event loop.
 */
final class Election extends VerticleBase implements Leadership {
    private static final Logger LOG = LoggerFactory.getLogger(Election.class);

    private record Wish(Promise<Term> term, Consumer<Throwable> onLoss) {}

    private final String nodeId;
    private final Membership membership;
    private final StoreClock clock;
    private final CurrentNodeState current;
    private final SharedFile file;
    private final LongFunction<Report> report;
    private final Function<Report, Link> links;
    private final Promise<Void> settled = Promise.promise();

    /** Set while the scheduler waits for a term. */
    private @Nullable Wish wish;

    /** Set while it has one. */
    private volatile @Nullable Consumer<Throwable> onLoss;

    /** When the latest report was sent that a roll has since confirmed. */
    private volatile long renewedAt;

    private volatile long claim;
    private @Nullable Report reported;
    private @Nullable String lastFault;
    private long reportedAt;
    private long nextRound = -1;
    private boolean wished;
    private boolean taking;
    private boolean stopped;

    /** @param report describes this node, given its claim */
    Election(
            String nodeId,
            Membership membership,
            StoreClock clock,
            CurrentNodeState current,
            SharedFile file,
            LongFunction<Report> report,
            Function<Report, Link> links) {
        this.nodeId = nodeId;
        this.membership = membership;
        this.clock = clock;
        this.current = current;
        this.file = file;
        this.report = report;
        this.links = links;
    }

    @Override
    public Future<?> start() {
        renewedAt = System.nanoTime();
        // A store that hangs ends no round, so this has a timer of its own.
        vertx.setPeriodic(Lease.LOOK_EVERY.toMillis(), id -> checkLease());
        return round();
    }

    @Override
    public Future<?> stop() {
        stopped = true;
        // A report after the removal would put this node back on the roll.
        vertx.cancelTimer(nextRound);
        current.set(new NodeState.Stuck("the server is stopping"));
        return membership.remove(nodeId).timeout(1, TimeUnit.SECONDS).otherwiseEmpty();
    }

    @Override
    public Future<Term> nextTerm(Consumer<Throwable> onLoss) {
        Promise<Term> term = Promise.promise();
        context.runOnContext(turn -> {
            wish = new Wish(term, onLoss);
            // A node that has just started need not sit out the pause. After a fault, the pause gives others their
            // chance.
            if (!wished && vertx.cancelTimer(nextRound)) {
                round();
            }
            wished = true;
        });
        return term.future();
    }

    @Override
    public boolean holds() {
        return onLoss != null && isFresh();
    }

    @Override
    public void began() {
        context.runOnContext(turn -> {
            if (onLoss != null) {
                LOG.info("This node leads, in term {}", claim);
                current.set(new NodeState.Leading(links.apply(report.apply(claim))));
            }
        });
    }

    @Override
    public void failed() {
        context.runOnContext(turn -> {
            onLoss = null;
            giveUp("its scheduler failed");
        });
    }

    @Override
    public Future<Void> settled() {
        return settled.future();
    }

    @Override
    public boolean standsBy() {
        return claim == 0 && !(current.now() instanceof NodeState.Stuck);
    }

    /** Whether it leads or is about to. */
    boolean claims() {
        return claim != 0;
    }

    private Future<?> round() {
        return report().compose(done -> {
                    long asked = System.nanoTime();
                    return membership.roll().map(roll -> {
                        clock.read(roll.now(), asked, System.nanoTime());
                        return judge(roll);
                    });
                })
                .otherwise(fault -> {
                    reported = null;
                    lastFault = "the store is not available: " + fault.getMessage();
                    cutOff(lastFault);
                    return false;
                })
                .onSuccess(atOnce -> {
                    if (!stopped) {
                        nextRound = vertx.setTimer(atOnce ? 1 : Lease.LOOK_EVERY.toMillis(), id -> round());
                    }
                });
    }

    private Future<Void> report() {
        Report latest = report.apply(claim);
        long now = System.nanoTime();
        if (latest.equals(reported) && now - reportedAt < Lease.REPORT_EVERY.toNanos()) {
            return Future.succeededFuture();
        }
        return membership.report(nodeId, Json.write(latest)).andThen(done -> {
            reported = latest;
            reportedAt = now;
        });
    }

    /** Answers whether the next round should follow at once. */
    private boolean judge(Roll roll) {
        lastFault = null;
        checkLease();
        if (stopped) {
            return false;
        }
        if (onLoss != null && roll.term() > claim) {
            giveUp("its term has ended");
        } else if (onLoss != null && file.problem() != null) {
            giveUp(file.problem());
        }
        renewedAt = reportedAt;
        if (onLoss != null) {
            forgetTheDead(roll);
        }
        if (onLoss != null || taking || !isFresh()) {
            return false;
        }
        Optional<Member> leader =
                Lease.leader(roll).filter(member -> !member.id().equals(nodeId));
        if (leader.isPresent()) {
            claim = 0;
            follow(roll.term(), leader.get());
            return false;
        }
        return standFor(
                roll.term(),
                Lease.isTaken(roll)
                        ? "another node is using this database without the plugin cluster"
                        : file.problem());
    }

    private void follow(long term, Member leader) {
        if (!(current.now() instanceof NodeState.Following known && known.term() == term)) {
            Report its = Lease.reportOf(leader);
            LOG.info("Standing by for the leader at {}, in term {}", its.url(), term);
            current.set(new NodeState.Following(term, links.apply(its)));
        }
        // A leader that has just died is no reason to call a start done.
        if (leader.connected()) {
            settled.tryComplete();
        }
    }

    /** The claim is reported first, or the others would take the new term for free. */
    private boolean standFor(long endedTerm, @Nullable String problem) {
        if (problem != null) {
            claim = 0;
            current.set(new NodeState.Stuck("no node leads, and " + problem));
            settled.tryComplete();
            return false;
        }
        if (!(current.now() instanceof NodeState.Changing)) {
            current.set(new NodeState.Changing("a new leader is being elected"));
        }
        if (wish == null) {
            return false;
        }
        claim = endedTerm + 1;
        if (reported == null || reported.claim() != claim) {
            return true;
        }
        taking = true;
        membership
                .succeed(endedTerm, nodeId)
                .compose(won -> won.isEmpty()
                        ? Future.succeededFuture(won)
                        : file.catchUp().map(won))
                .onComplete(result -> context.runOnContext(turn -> took(result)));
        return false;
    }

    private void took(AsyncResult<Optional<Term>> result) {
        taking = false;
        Wish granted = wish;
        if (result.failed()) {
            LOG.warn(
                    "This node could not take over, and will try again: {}",
                    result.cause().getMessage());
        }
        if (result.failed()
                || result.result().isEmpty()
                || granted == null
                || claim == 0
                || stopped
                || file.problem() != null) {
            claim = 0;
            return;
        }
        wish = null;
        onLoss = granted.onLoss();
        current.set(new NodeState.Changing("the new leader is loading its work"));
        granted.term().complete(result.result().get());
    }

    private void checkLease() {
        if (!isFresh()) {
            cutOff(
                    lastFault != null
                            ? lastFault
                            : "the store has not been reached for %d seconds".formatted(Lease.STEP_DOWN.toSeconds()));
        }
    }

    private boolean isFresh() {
        return System.nanoTime() - renewedAt < Lease.STEP_DOWN.toNanos();
    }

    private void cutOff(String why) {
        if (stopped) {
            return;
        }
        if (!(current.now() instanceof NodeState.Stuck)) {
            LOG.error("This node is not ready, and keeps trying: {}", why);
        }
        giveUp(why);
        current.set(new NodeState.Stuck(why));
        settled.tryComplete();
    }

    private void giveUp(String why) {
        Consumer<Throwable> scheduler = onLoss;
        onLoss = null;
        claim = 0;
        if (current.now() instanceof NodeState.Leading) {
            current.set(new NodeState.Changing("this node has stopped leading: " + why));
        }
        if (scheduler != null) {
            scheduler.accept(new CancellationException(why));
        }
    }

    /** A dead node stays on the roll for a while, for people to see, unless it has started again. */
    private void forgetTheDead(Roll roll) {
        for (Member member : roll.members()) {
            if (!member.isAlive()
                    && (member.silence().toMinutes() >= 10
                            || roll.members().stream()
                                    .filter(Membership.Member::isAlive)
                                    .anyMatch(live -> Lease.reportOf(live)
                                            .url()
                                            .equals(Lease.reportOf(member).url())))) {
                membership.remove(member.id());
            }
        }
    }
}
