package dev.croniq.port;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes answers and refusals as JSON. */
public final class Replies {
    public static final CharSequence NO_STORE = HttpHeaders.createOptimized("no-store");
    private static final CharSequence JSON = HttpHeaders.createOptimized("application/json");

    private Replies() {}

    /** Does nothing if the client has left or has been answered. */
    public static void send(HttpServerResponse response, int status, @Nullable Object body) {
        if (response.ended() || response.closed()) {
            return;
        }
        if (body == null) {
            response.setStatusCode(204).end();
            return;
        }
        if (body instanceof List<?> items) {
            ArrayReply.send(head(response, status), items).onFailure(failure -> refuse(response, failure));
            return;
        }
        try {
            Buffer json = Buffer.buffer(Json.MAPPER.writeValueAsBytes(body));
            head(response, status).end(json);
        } catch (JsonProcessingException e) {
            refuse(response, e);
        }
    }

    public static void refuse(HttpServerResponse response, Throwable failure) {
        if (response.closed()) {
            return;
        }
        if (failure instanceof LongList list) {
            ArrayReply.send(head(response, 200), list).onFailure(cause -> refuse(response, cause));
            return;
        }
        OperationException refusal = OperationException.from(failure);
        if (response.headWritten()) {
            if (!response.ended()) {
                // Too late for a status; a broken connection at least does not pass for a whole answer.
                response.reset();
            }
            return;
        }
        if (refusal.status() == 429 || refusal.status() == 503) {
            response.putHeader("Retry-After", String.valueOf(refusal.details().getOrDefault("retry_after", 1)));
        } else if (refusal.status() == 401) {
            response.putHeader("WWW-Authenticate", "Bearer, ApiKey");
        }
        send(response, refusal.status(), refusal.body());
    }

    private static HttpServerResponse head(HttpServerResponse response, int status) {
        return response.setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, JSON)
                .putHeader(HttpHeaders.CACHE_CONTROL, NO_STORE);
    }

    public static OperationException revoked() {
        return OperationException.unauthorized("the credential was revoked, has expired or has changed");
    }

    public static OperationException streamClosed() {
        return new OperationException(410, "closed", "the stream is closed");
    }
}
