package dev.croniq.plugin;

import dev.croniq.plugin.model.Event;
import io.vertx.core.eventbus.MessageConsumer;
import java.util.List;
import java.util.function.Consumer;

/** The scheduler's lifecycle events, as the leading kernel publishes them on its event bus. */
public interface Events {
    /**
     * Calls the listener with the events of each commit, in order: on a plugin's own event loop, or else on the Vert.x
     * context that subscribes. Events are not stored: a crash, or falling far behind, loses them. Unregister the consumer
     * to stop.
     */
    MessageConsumer<?> subscribe(Consumer<List<Event>> listener);
}
