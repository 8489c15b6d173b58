package dev.croniq.operations.alerts;

import dev.croniq.engine.Engine;
import dev.croniq.engine.alerts.Outbox;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Silence;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes alerts from the engine's outbox to their channels, one at a time for each. Only the engine of the node that
 * leads answers, so only that node delivers.
 */
public final class Courier extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(Courier.class);
    private static final long TICK_MILLIS = 1000;

    private record Attempt(AlertDelivery delivery, Outbox.Result result) {}

    private record Round(List<AlertDelivery> due, List<Silence> snoozes) {}

    private final Services services;
    private final AlertSender sender;
    private final StoreWatch storeWatch;

    /** A channel stays busy until its attempt is on disk, or the engine would hand the same alert out again. */
    private final Set<String> busy = new HashSet<>();

    private final List<Attempt> unreported = new ArrayList<>();
    private final Set<Future<?>> underWay = new HashSet<>();
    private Future<?> round = Future.succeededFuture();
    private boolean again;
    private boolean stopped;

    public Courier(Services services, AlertSender sender) {
        this.services = services;
        this.sender = sender;
        this.storeWatch = new StoreWatch(services, sender);
    }

    @Override
    public Future<?> start() {
        services.events().subscribe(events -> {
            if (hasChannels() && events.stream().anyMatch(Courier::isNewAlert)) {
                collect();
            }
        });
        vertx.setPeriodic(1, TICK_MILLIS, id -> {
            if (hasChannels()) {
                storeWatch.tick();
                collect();
            }
        });
        return Future.succeededFuture();
    }

    /** Waits a moment for attempts that are under way, so that the next start does not repeat them. */
    @Override
    public Future<?> stop() {
        stopped = true;
        return Future.join(List.copyOf(underWay))
                .transform(sent -> round)
                .transform(asked -> unreported.isEmpty()
                        ? Future.succeededFuture()
                        : services.scheduler().tell(reporting(List.copyOf(unreported))))
                .timeout(3, TimeUnit.SECONDS)
                .otherwiseEmpty();
    }

    private void collect() {
        again = !round.isComplete();
        if (again || stopped) {
            return;
        }
        List<Attempt> reports = List.copyOf(unreported);
        List<AlertDelivery> madeApart = storeWatch.finished();
        Set<String> stillBusy = new HashSet<>(busy);
        reports.forEach(attempt -> stillBusy.remove(attempt.delivery().channel()));
        Promise<Void> done = Promise.promise();
        round = done.future();
        services.scheduler()
                .ask(engine -> {
                    reporting(reports).accept(engine);
                    madeApart.forEach(engine.alerts().outbox()::put);
                    return new Round(
                            engine.alerts().outbox().due(stillBusy),
                            engine.alerts().silences().snoozes());
                })
                .onSuccess(answer -> {
                    unreported.removeAll(reports);
                    busy.retainAll(stillBusy);
                    storeWatch.answered(answer.snoozes(), madeApart);
                    answer.due().forEach(this::deliver);
                })
                .onFailure(storeWatch::refused)
                .onComplete(over -> {
                    done.complete();
                    if (again) {
                        collect();
                    }
                });
    }

    private void deliver(AlertDelivery delivery) {
        if (stopped) {
            return;
        }
        busy.add(delivery.channel());
        Promise<Void> noted = Promise.promise();
        underWay.add(noted.future());
        sender.attempt(delivery)
                .onSuccess(result -> context.runOnContext(turn -> {
                    log(delivery, result);
                    unreported.add(new Attempt(delivery, result));
                    underWay.remove(noted.future());
                    noted.complete();
                    collect();
                }));
    }

    /** The first failure and the last; the API has those between. */
    static void log(AlertDelivery delivery, Outbox.Result result) {
        if (result instanceof Outbox.Result.Failed failure
                && (delivery.attempts() == 0 || failure.retryAfter() == null)) {
            LOG.warn(
                    "The alert '{}' did not reach the channel {}, and {}: {}",
                    delivery.alert().title(),
                    delivery.channel(),
                    failure.retryAfter() == null ? "is given up" : "will be tried again",
                    failure.error());
        }
    }

    private boolean hasChannels() {
        return !services.configuration().current().channels().isEmpty();
    }

    private static Consumer<Engine> reporting(List<Attempt> attempts) {
        return engine ->
                attempts.forEach(attempt -> engine.alerts().outbox().report(attempt.delivery(), attempt.result()));
    }

    private static boolean isNewAlert(Event event) {
        return event instanceof Event.AlertChanged changed
                && changed.delivery().state() == AlertDelivery.State.PENDING
                && changed.delivery().attempts() == 0;
    }
}
