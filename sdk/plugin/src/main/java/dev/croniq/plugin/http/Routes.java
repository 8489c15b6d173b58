package dev.croniq.plugin.http;

import dev.croniq.plugin.operations.Credential;
import dev.croniq.plugin.operations.Operation;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import org.jspecify.annotations.Nullable;

/**
 * Mounts operations on the HTTP port, one line each: {@code routes.post("/v1/jobs", 201, Create.class, jobs::create)}.
 *
 * <p>A route needs a credential unless it is made {@link Endpoint#open() open}. Its request record is filled from the
 * JSON body, then the query, then the path, where {@code {job_key}} fills the component {@code jobKey}. In a POST, PUT
 * or PATCH the query fills only booleans. The response is JSON, or 204 for {@link Void}. A path without parameters
 * wins over one with them, whatever the order of mounting.
 *
 * <p>Every operation is on the event-bus bridge too, under an address that is made from its method and path.
 */
public interface Routes {
    <Q, R> Endpoint<R> mount(HttpMethod method, String path, Class<Q> request, Operation<Q, R> operation);

    /** Mounts a long poll. If its credential is revoked meanwhile, it is answered with 401 at once. */
    <Q, R> Endpoint<R> waiting(HttpMethod method, String path, Class<Q> request, Operation.Waiting<Q, R> operation);

    /** Mounts a GET that answers with server-sent events. */
    <Q> Endpoint<Void> stream(String path, Class<Q> request, Operation.Streaming<Q> operation);

    /**
     * Mounts a handler that reads the request and answers it by itself. What it throws, or passes to {@link
     * RoutingContext#fail(Throwable)}, is answered like an operation's failure.
     *
     * @param method null for every method
     * @param path may end in {@code *}
     */
    Endpoint<Void> raw(@Nullable HttpMethod method, String path, RawHandler handler);

    /** Reads the body within the size limit. A raw handler calls this before it returns. */
    Future<Buffer> body(RoutingContext context);

    /** The router underneath. Routes added to it come after the mounted ones and check no credential. */
    Router router();

    default <Q, R> Endpoint<R> get(String path, Class<Q> request, Operation<Q, R> operation) {
        return mount(HttpMethod.GET, path, request, operation);
    }

    default <Q, R> Endpoint<R> post(String path, Class<Q> request, Operation<Q, R> operation) {
        return mount(HttpMethod.POST, path, request, operation);
    }

    default <Q, R> Endpoint<R> post(String path, int status, Class<Q> request, Operation<Q, R> operation) {
        return post(path, request, operation).status(response -> status);
    }

    default <Q, R> Endpoint<R> put(String path, Class<Q> request, Operation<Q, R> operation) {
        return mount(HttpMethod.PUT, path, request, operation);
    }

    default <Q, R> Endpoint<R> patch(String path, Class<Q> request, Operation<Q, R> operation) {
        return mount(HttpMethod.PATCH, path, request, operation);
    }

    default <Q, R> Endpoint<R> delete(String path, Class<Q> request, Operation<Q, R> operation) {
        return mount(HttpMethod.DELETE, path, request, operation);
    }

    @FunctionalInterface
    interface RawHandler {
        void handle(RoutingContext context, Credential credential);
    }
}
