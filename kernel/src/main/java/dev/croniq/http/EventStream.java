package dev.croniq.http;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Credential;
import dev.croniq.plugin.operations.EventSink;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One response of server-sent events. Events may be sent from any thread. */
final class EventStream implements EventSink {
    /** Proxies tend to drop a connection after a silent minute. */
    private static final long KEEP_ALIVE_MILLIS = 15_000;

    private static final long MAX_UNSENT_CHARS = 16 << 20;

    private final Promise<Void> closed = Promise.promise();
    private final AtomicLong unsentChars = new AtomicLong();
    private final RoutingContext request;
    private final HttpServerResponse response;
    private final Context context;
    private boolean opened;

    EventStream(RoutingContext request, Credential credential) {
        this.request = request;
        response = request.response();
        context = request.vertx().getOrCreateContext();
        long keepAlive = request.vertx().setPeriodic(KEEP_ALIVE_MILLIS, timer -> write(":\n\n"));
        Runnable stopWatching = credential.onRevoked(() -> end(Mount.revoked()));
        request.addEndHandler(ended -> closed.tryComplete());
        closed.future().onComplete(done -> {
            request.vertx().cancelTimer(keepAlive);
            stopWatching.run();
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
    void end(@Nullable Throwable failure) {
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
        Promise<Void> written = Promise.promise();
        boolean behind = unsentChars.getAndAdd(text.length()) > MAX_UNSENT_CHARS;
        context.runOnContext(now -> {
            if (behind) {
                closed.tryComplete();
                request.request().connection().close();
            }
            if (isOver()) {
                written.fail(Replies.streamClosed());
            } else {
                head().write(text)
                        .recover(broken -> Future.failedFuture(Replies.streamClosed()))
                        .onComplete(written);
            }
        });
        return written.future().andThen(done -> unsentChars.addAndGet(-text.length()));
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
