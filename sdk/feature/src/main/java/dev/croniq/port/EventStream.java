package dev.croniq.port;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Credential;
import dev.croniq.plugin.operations.EventSink;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import org.jspecify.annotations.Nullable;

/** One response of server-sent events. Events may be sent from any thread. */
public final class EventStream implements EventSink {
    /** Proxies tend to drop a connection after a silent minute. */
    private static final long KEEP_ALIVE_MILLIS = 15_000;

    private final Promise<Void> closed = Promise.promise();
    private final Connection connection;
    private final HttpServerResponse response;
    private final Context context;
    private boolean opened;

    /** Throws the refusal if too many streams are open. */
    public EventStream(RoutingContext request, Credential credential) {
        connection = Connection.of(request.request());
        Budget.Share share = connection.capacity().stream();
        response = request.response();
        context = request.vertx().getOrCreateContext();
        long keepAlive = request.vertx().setPeriodic(KEEP_ALIVE_MILLIS, timer -> write(":\n\n"));
        Runnable stopWatching = credential.onRevoked(() -> end(Replies.revoked()));
        request.addEndHandler(ended -> closed.tryComplete());
        closed.future().onComplete(done -> {
            request.vertx().cancelTimer(keepAlive);
            stopWatching.run();
            share.release();
        });
    }

    @Override
    public void open() {
        write(":\n\n");
    }

    @Override
    public Future<Void> send(String event, Object data) {
        return write(frame(event, data));
    }

    @Override
    public Future<Void> closed() {
        return closed.future();
    }

    /** A failure is an ordinary error response before the first event, and an {@code error} event after it. */
    public void end(@Nullable Throwable failure) {
        context.runOnContext(now -> {
            if (isOver()) {
                return;
            }
            if (failure == null) {
                head().end();
            } else if (opened) {
                response.end(frame("error", OperationException.from(failure).body()));
            } else {
                Replies.refuse(response, failure);
            }
            closed.tryComplete();
        });
    }

    private Future<Void> write(String text) {
        if (closed.future().isComplete() || connection.isClosed()) {
            return Future.failedFuture(Replies.streamClosed());
        }
        Promise<Void> written = Promise.promise();
        Buffer bytes = Buffer.buffer(text);
        int length = bytes.length();
        connection.queued(length);
        context.runOnContext(now -> {
            if (isOver()) {
                written.fail(Replies.streamClosed());
            } else {
                head().write(bytes)
                        .recover(broken -> Future.failedFuture(Replies.streamClosed()))
                        .onComplete(written);
            }
        });
        return written.future().andThen(done -> connection.sent(length));
    }

    private boolean isOver() {
        return closed.future().isComplete() || response.closed();
    }

    private HttpServerResponse head() {
        if (!opened) {
            opened = true;
            response.setChunked(true)
                    .putHeader(HttpHeaders.CONTENT_TYPE, "text/event-stream")
                    .putHeader(HttpHeaders.CACHE_CONTROL, Replies.NO_STORE)
                    .putHeader("X-Accel-Buffering", "no");
        }
        return response;
    }

    private static String frame(String event, Object data) {
        return "event: " + event + "\ndata: " + Json.write(data) + "\n\n";
    }
}
