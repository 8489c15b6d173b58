package dev.croniq.http;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Requests;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import org.jspecify.annotations.Nullable;

/** Collects a body within the size limit. Its content type is ignored, since {@code curl -d} calls JSON a form. */
final class Body {
    /** The most that is kept for a sender who has shown no credential. */
    static final int SMALL_BYTES = 64 << 10;

    /** Most clients read the refusal only after sending everything, so this much is read and dropped first. */
    private static final long MAX_DISCARDED_BYTES = 16L * Requests.MAX_BYTES;

    private final Promise<Buffer> whole = Promise.promise();
    private final HttpServerRequest request;
    private final int limit;
    private final boolean cuts;
    private @Nullable Buffer collected;
    private long size;

    private Body(HttpServerRequest request, int limit, boolean cuts) {
        this.cuts = cuts;
        this.limit = limit;
        this.request = request;
    }

    static boolean mayBeLarge(HttpServerRequest request) {
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        return length == null
                ? request.headers().contains(HttpHeaders.TRANSFER_ENCODING)
                : Long.parseLong(length) > SMALL_BYTES;
    }

    static Future<Buffer> of(HttpServerRequest request, int limit) {
        return read(request, limit, false);
    }

    /** For a job's output, which is better cut than refused. */
    static Future<Buffer> beginning(HttpServerRequest request) {
        return read(request, SMALL_BYTES, true);
    }

    private static Future<Buffer> read(HttpServerRequest request, int limit, boolean cuts) {
        if (request.isEnded()) {
            return Future.succeededFuture(Buffer.buffer());
        }
        Body body = new Body(request, limit, cuts);
        request.handler(body::add).endHandler(end -> body.end()).exceptionHandler(failure -> body.broken());
        return body.whole.future();
    }

    private void add(Buffer chunk) {
        if (cuts && size >= limit) {
            return;
        }
        size += chunk.length();
        if (cuts || size <= limit) {
            collected = collected == null ? chunk : collected.appendBuffer(chunk);
        } else if (size <= MAX_DISCARDED_BYTES) {
            collected = null;
            whole.tryFail(
                    limit == SMALL_BYTES
                            ? new OperationException(
                                    413, "too_large", "the body is larger than %d KiB".formatted(limit >> 10))
                            : Requests.tooLarge());
        } else {
            request.connection().close();
        }
    }

    private void end() {
        whole.tryComplete(collected == null ? Buffer.buffer() : collected);
    }

    private void broken() {
        whole.tryFail(new OperationException(400, "bad_request", "the body did not arrive whole"));
    }
}
