package dev.croniq.http;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Requests;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import org.jspecify.annotations.Nullable;

/** Collects a body within the size limit. Its content type is ignored, since {@code curl -d} calls JSON a form. */
final class Body {
    /** Most clients read the refusal only after sending everything, so this much is read and dropped first. */
    private static final long MAX_DISCARDED_BYTES = 16L * Requests.MAX_BYTES;

    private final Promise<Buffer> whole = Promise.promise();
    private final HttpServerRequest request;
    private @Nullable Buffer collected;
    private long size;

    private Body(HttpServerRequest request) {
        this.request = request;
    }

    static Future<Buffer> of(HttpServerRequest request) {
        if (request.isEnded()) {
            return Future.succeededFuture(Buffer.buffer());
        }
        Body body = new Body(request);
        request.handler(body::add).endHandler(end -> body.end()).exceptionHandler(failure -> body.broken());
        return body.whole.future();
    }

    private void add(Buffer chunk) {
        size += chunk.length();
        if (size <= Requests.MAX_BYTES) {
            collected = collected == null ? chunk : collected.appendBuffer(chunk);
        } else if (size <= MAX_DISCARDED_BYTES) {
            collected = null;
            whole.tryFail(Requests.tooLarge());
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
