package dev.croniq.port;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Requests;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.internal.buffer.BufferInternal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Collects a body within the size limit and the budget. Its content type is ignored, since {@code curl -d} calls JSON a
 * form.
 */
public final class Body {
    /** The limit for signing in, and for requests that only read. */
    public static final int SMALL_BYTES = 64 << 10;

    /** Most clients read the refusal only after sending everything, so this much is read and dropped first. */
    private static final long MAX_DISCARDED_BYTES = 16L * Requests.MAX_BYTES;

    private final HttpServerRequest request;
    private final int limit;

    /** None if the body is cut at the limit, and not parsed. */
    private final Budget.@Nullable Share share;

    /** A stranger reserves nothing by announcing a body; its connection answers for what has arrived. */
    private final boolean reserves;

    // Both are cleared at the end, since the request keeps its handlers for as long as a poll waits.
    private @Nullable Promise<Buffer> whole;
    private @Nullable Buffer collected;
    private long size;

    private Body(HttpServerRequest request, int limit, Budget.@Nullable Share share) {
        this.request = request;
        this.limit = limit;
        this.share = share;
        reserves = share != null && Connection.of(request).isTrusted();
    }

    public static boolean isAnnounced(HttpServerRequest request) {
        return announcedLength(request) > 0 || request.headers().contains(HttpHeaders.TRANSFER_ENCODING);
    }

    /**
     * Hands the body to the work, and counts what it parses into until that is done.
     *
     * @param lasting whether the work may wait for long, as a poll does
     */
    public static <T> Future<T> use(
            HttpServerRequest request, int limit, boolean lasting, Function<Buffer, Future<T>> work) {
        Budget budget = budget(request);
        Budget.Share share = lasting ? budget.lastingShare() : budget.share();
        return new Body(request, limit, share).read().compose(work).andThen(done -> share.release());
    }

    /** For a handler that answers by itself. The body counts until it has. */
    public static Future<Buffer> of(HttpServerRequest request) {
        Budget.Share share = budget(request).share();
        return new Body(request, Requests.MAX_BYTES, share).read().andThen(read -> {
            if (read.succeeded()) {
                Connection.of(request).holdUntilAnswered(request, share);
            } else {
                share.release();
            }
        });
    }

    /** For a job's output, which is better cut than refused. */
    public static Future<Buffer> beginning(HttpServerRequest request) {
        return new Body(request, SMALL_BYTES, null).read();
    }

    /** For another node to judge: enough of a body that is too large to show that it is. */
    public static Future<Buffer> toPassOn(HttpServerRequest request) {
        return new Body(request, Requests.MAX_BYTES + 1, null).read();
    }

    private static Budget budget(HttpServerRequest request) {
        Connection connection = Connection.of(request);
        return connection.isTrusted() ? connection.capacity().requests : connection.capacity().strangersRequests;
    }

    private static long announcedLength(HttpServerRequest request) {
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        return length == null ? 0 : Long.parseLong(length);
    }

    private Future<Buffer> read() {
        if (request.isEnded()) {
            return Future.succeededFuture(Buffer.buffer());
        }
        Promise<Buffer> promise = Promise.promise();
        whole = promise;
        Connection.of(request).traffic().bodyIsHeldUpTo(reserves ? 0 : limit);
        request.handler(this::add).endHandler(end -> end()).exceptionHandler(failure -> broken());
        if (request.response().closed()) {
            broken();
        } else {
            makeRoom(announcedLength(request));
        }
        return promise.future();
    }

    private void add(Buffer chunk) {
        boolean cut = share == null && size >= limit;
        size += chunk.length();
        if (whole != null && !cut && makeRoom(size)) {
            collected = collected == null ? chunk : collected.appendBuffer(chunk);
        } else if (whole == null && size > MAX_DISCARDED_BYTES) {
            request.connection().close();
        }
    }

    private boolean makeRoom(long length) {
        if (share != null && length > limit) {
            String most = limit < 1 << 20 ? (limit >> 10) + " KiB" : (limit >> 20) + " MiB";
            refuse(new OperationException(413, "too_large", "the body is larger than " + most));
        } else if (reserves) {
            count(JsonWeight.ofLength(length));
        }
        return whole != null;
    }

    private void end() {
        Buffer body = collected == null ? Buffer.buffer() : collected;
        if (share != null && collected != null) {
            // A stranger who leaves no longer counts as a connection, though the work still holds the request.
            long head = reserves ? 0 : Connection.of(request).heldBytes();
            count(head + JsonWeight.of(((BufferInternal) body).getByteBuf()));
        }
        Promise<Buffer> promise = finish();
        if (promise != null) {
            promise.complete(body);
        }
    }

    private void count(long weight) {
        try {
            if (share != null) {
                share.growTo(weight);
            }
        } catch (OperationException refusal) {
            refuse(refusal);
        }
    }

    private void broken() {
        refuse(new OperationException(400, "bad_request", "the body did not arrive whole"));
    }

    private void refuse(OperationException refusal) {
        Promise<Buffer> promise = finish();
        if (promise != null) {
            promise.fail(refusal);
        }
    }

    private @Nullable Promise<Buffer> finish() {
        Promise<Buffer> promise = whole;
        whole = null;
        collected = null;
        return promise;
    }
}
