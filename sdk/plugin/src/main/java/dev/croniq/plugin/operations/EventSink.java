package dev.croniq.plugin.operations;

import io.vertx.core.Future;

/** Where a streaming operation sends its events. */
public interface EventSink {
    /** Tells the caller that its request was accepted. The first event does so too. */
    void open();

    /**
     * Sends the data as JSON. The future succeeds once the event is on its way, and fails if the stream is closed. Wait
     * for it before sending more: a caller that falls far behind is cut off.
     */
    Future<Void> send(String event, Object data);

    /** Succeeds when the stream ends for any reason, such as the caller leaving or losing its credential. */
    Future<Void> closed();
}
