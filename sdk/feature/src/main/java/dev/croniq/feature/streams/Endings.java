package dev.croniq.feature.streams;

import dev.croniq.plugin.Events;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.eventbus.MessageConsumer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Tells those who wait for an execution that it has finished. They share one subscription, which exists only for them. */
public final class Endings {
    private record Watch(Promise<Execution> ending, int watchers) {}

    private final Events events;
    private final Map<UUID, Watch> watches = new ConcurrentHashMap<>();
    private @Nullable MessageConsumer<?> subscription;

    public Endings(Events events) {
        this.events = events;
    }

    /** @param until ends the watch */
    public synchronized Future<Execution> watch(UUID id, Future<?> until) {
        if (subscription == null) {
            subscription = events.subscribe(this::hear);
        }
        Watch watch = watches.merge(
                id, new Watch(Promise.promise(), 1), (old, one) -> new Watch(old.ending(), old.watchers() + 1));
        until.onComplete(over -> leave(id));
        return watch.ending().future();
    }

    private synchronized void leave(UUID id) {
        watches.computeIfPresent(
                id, (key, old) -> old.watchers() == 1 ? null : new Watch(old.ending(), old.watchers() - 1));
        if (watches.isEmpty() && subscription != null) {
            subscription.unregister();
            subscription = null;
        }
    }

    private void hear(List<Event> news) {
        for (Event event : news) {
            if (event instanceof Event.ExecutionChanged changed
                    && changed.execution().state().finished()) {
                Watch watch = watches.get(changed.execution().id());
                if (watch != null) {
                    watch.ending().tryComplete(changed.execution());
                }
            }
        }
    }
}
