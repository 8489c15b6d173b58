package dev.croniq.operations.flows;

import dev.croniq.engine.Engine;
import dev.croniq.engine.flows.Backfill;
import dev.croniq.feature.Auditor;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.reports.BackfillPlan;
import dev.croniq.feature.reports.Chain;
import dev.croniq.feature.reports.RerunPlan;
import dev.croniq.feature.reports.Slots;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.operations.Backfills;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.store.Store;
import dev.croniq.runtime.commits.Scheduler;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

public record BackfillOperations(
        Scheduler scheduler, Store store, InstantSource clock, Auditor auditor, Configuration configuration)
        implements Backfills {
    private static final int USUAL_PARALLEL = 2;
    private static final int MOST_PARALLEL = 64;
    private static final int SHOWN_SLOTS = 100;

    @Override
    public Future<BackfillView> start(Caller caller, Start request) {
        int parallel = Checks.within("parallel", request.parallel(), USUAL_PARALLEL, 1, MOST_PARALLEL);
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        Instant to = Collections.min(List.of(request.to(), now));
        if (request.from().isAfter(to)) {
            throw OperationException.invalidValue("from", "must lie in the past, and not after to");
        }
        return scheduler
                .read(engine -> {
                    engine.backfills().check(request.jobKey());
                    return engine.catalog().job(request.jobKey());
                })
                .compose(job -> scheduler
                        .offLoop(() -> BackfillPlan.firesOf(job, request.from(), to))
                        .compose(range -> choose(job.job(), range, Boolean.TRUE.equals(request.force()))
                                .compose(slots -> {
                                    var order = new Backfill.Order(
                                            request.jobKey(),
                                            request.from(),
                                            to,
                                            parallel,
                                            range.size() - slots.size(),
                                            caller.name());
                                    return Boolean.TRUE.equals(request.dryRun())
                                            ? Future.succeededFuture(preview(order, slots, now))
                                            : begin(caller, order, slots);
                                })));
    }

    @Override
    public Future<RerunView> rerun(Caller caller, Rerun request) {
        String key = request.jobKey();
        return scheduler
                .read(engine -> {
                    engine.backfills().check(key);
                    return new Chain(engine, key);
                })
                .compose(chain -> RerunPlan.of(store.history(), scheduler::offLoop, chain, caller, request))
                .compose(plan -> Boolean.TRUE.equals(request.dryRun())
                        ? Future.succeededFuture(plan.view(null))
                        : begin(caller, new Backfill.Order(key, plan.at(), plan.at(), 1, 0, caller.name()), plan.slots)
                                .map(plan::view));
    }

    @Override
    public Future<List<BackfillView>> list(Caller caller, Jobs.Key request) {
        return scheduler.read(engine -> {
            String key = engine.catalog().job(request.jobKey()).job().key();
            return engine.backfills().of(key).stream()
                    .map(backfill -> view(engine, backfill))
                    .toList();
        });
    }

    @Override
    public Future<BackfillView> get(Caller caller, Id request) {
        return scheduler.read(engine -> view(engine, visible(engine, caller, request.id())));
    }

    @Override
    public Future<BackfillView> cancel(Caller caller, Id request) {
        return scheduler.ask(engine -> {
            Backfill backfill = visible(engine, caller, request.id());
            if (backfill.endedAt() == null) {
                audit(engine, caller, "backfill.cancel", backfill);
            }
            return view(engine, engine.backfills().cancel(backfill.id(), caller.name()));
        });
    }

    private Future<Slots> choose(Job job, Slots range, boolean force) {
        return scheduler
                .read(engine -> new Chain(engine, job.key()))
                .compose(chain -> new BackfillPlan(
                                store.history(),
                                configuration.retention(),
                                scheduler::offLoop,
                                chain,
                                job,
                                range,
                                force)
                        .choose());
    }

    private Future<BackfillView> begin(Caller caller, Backfill.Order order, Slots slots) {
        return scheduler.ask(engine -> {
            Backfill backfill = engine.backfills().start(order, slots);
            audit(engine, caller, "backfill.start", backfill);
            return view(engine, backfill);
        });
    }

    private void audit(Engine engine, Caller caller, String action, Backfill backfill) {
        engine.audit(auditor.event(caller, action, "backfill", backfill.id().toString(), backfill.order()));
    }

    private static Backfill visible(Engine engine, Caller caller, UUID id) {
        Backfill backfill = engine.backfills().get(id);
        caller.requireJob(backfill.order().jobKey(), "backfill", id);
        return backfill;
    }

    private static BackfillView preview(Backfill.Order order, Slots slots, Instant now) {
        return new BackfillView(
                null,
                order.jobKey(),
                order.from(),
                order.to(),
                State.DRY_RUN,
                order.parallel(),
                slots.size(),
                order.leftOut(),
                0,
                0,
                0,
                List.of(),
                List.of(),
                IntStream.range(0, Math.min(SHOWN_SLOTS, slots.size()))
                        .mapToObj(slots::get)
                        .toList(),
                order.by(),
                now,
                null);
    }

    private static BackfillView view(Engine engine, Backfill backfill) {
        Backfill.Order order = backfill.order();
        State ended = backfill.cancelled() ? State.CANCELLED : State.COMPLETED;
        return new BackfillView(
                backfill.id(),
                order.jobKey(),
                order.from(),
                order.to(),
                backfill.endedAt() == null ? State.RUNNING : ended,
                order.parallel(),
                backfill.total(),
                order.leftOut(),
                backfill.running(),
                backfill.succeeded(),
                backfill.failed(),
                backfill.failedSlots(),
                engine.backfills().heldBy(backfill.id()),
                List.of(),
                order.by(),
                backfill.createdAt(),
                backfill.endedAt());
    }
}
