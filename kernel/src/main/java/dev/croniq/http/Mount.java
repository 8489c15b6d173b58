package dev.croniq.http;

import dev.croniq.auth.Authenticator;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.http.Endpoint;
import dev.croniq.plugin.input.Requests;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Credential;
import dev.croniq.plugin.operations.Scope;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** What one route does around its operation: let the caller in, read the request, write the answer. */
final class Mount<R> implements Endpoint<R> {
    private static final Future<Credential> NOBODY = Future.succeededFuture(Credential.permanent(Caller.ANONYMOUS));
    private static final int MAX_QUERY_PARAMETERS = 1024;

    private final Authenticator authenticator;
    private @Nullable Scope scope;
    private @Nullable String arrayField;
    private boolean open;
    private boolean ticket;
    private ToIntFunction<R> status = response -> 200;

    Mount(Authenticator authenticator) {
        this.authenticator = authenticator;
    }

    static OperationException revoked() {
        return OperationException.unauthorized("the credential was revoked, has expired or has changed");
    }

    @Override
    public Endpoint<R> scope(Scope scope) {
        this.scope = scope;
        return this;
    }

    @Override
    public Endpoint<R> open() {
        open = true;
        return this;
    }

    @Override
    public Endpoint<R> ticket() {
        ticket = true;
        return this;
    }

    @Override
    public Endpoint<R> arrayBody(String field) {
        arrayField = field;
        return this;
    }

    @Override
    public Endpoint<R> status(ToIntFunction<R> status) {
        this.status = status;
        return this;
    }

    /** Runs the handler, on the request's own thread, if the caller may use this route. */
    void admit(RoutingContext context, Consumer<Credential> handler) {
        Future<Credential> checked = check(context.request());
        if (checked.isComplete()) {
            enter(context, checked, handler);
            return;
        }
        // A body that arrives before its handler is set would be lost.
        boolean paused = !context.request().isEnded();
        if (paused) {
            context.request().pause();
        }
        Context home = context.vertx().getOrCreateContext();
        checked.onComplete(done -> home.runOnContext(now -> {
            enter(context, checked, handler);
            if (paused && !context.request().isEnded() && context.get(PluginRoutes.HELD) == null) {
                context.request().resume();
            }
        }));
    }

    /** A stranger is turned away before a large body is kept. */
    <Q> void serve(RoutingContext context, Class<Q> type, BiConsumer<Credential, Q> handler) {
        if (isRead(context.request())) {
            collect(context, Body.SMALL_BYTES, type, handler);
        } else if (Body.mayBeLarge(context.request())) {
            admit(context, known -> collect(context, Requests.MAX_BYTES, type, handler));
        } else {
            collect(context, Requests.MAX_BYTES, type, handler);
        }
    }

    /** The deciding check follows the body, so that a slow sender cannot act on a credential that was revoked meanwhile. */
    private <Q> void collect(RoutingContext context, int limit, Class<Q> type, BiConsumer<Credential, Q> handler) {
        Body.of(context.request(), limit)
                .onComplete(
                        body -> admit(context, credential -> handler.accept(credential, read(context, body, type))),
                        failure -> Replies.refuse(context.response(), failure));
    }

    void answer(RoutingContext context, Future<R> outcome) {
        outcome.onComplete(
                result -> Replies.send(context.response(), result == null ? 204 : status.applyAsInt(result), result),
                failure -> Replies.refuse(context.response(), failure));
    }

    void requireScope(Caller caller) {
        if (scope != null) {
            caller.require(scope);
        }
    }

    private Future<Credential> check(HttpServerRequest request) {
        if (open) {
            return NOBODY;
        }
        String authorization = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (authorization != null) {
            return authenticator.authenticate(authorization);
        }
        List<String> tickets = ticket ? query(request).get("ticket") : null;
        return tickets != null
                ? authenticator.redeem(tickets.get(0))
                : Future.failedFuture(OperationException.unauthorized(
                        "send the header 'Authorization: ApiKey KEY' or 'Authorization: Bearer TOKEN'"));
    }

    private void enter(RoutingContext context, Future<Credential> checked, Consumer<Credential> handler) {
        if (checked.failed()) {
            Replies.refuse(context.response(), checked.cause());
            return;
        }
        try {
            requireScope(checked.result().caller());
            if (!context.response().closed()) {
                handler.accept(checked.result());
            }
        } catch (RuntimeException e) {
            Replies.refuse(context.response(), e);
        }
    }

    private <Q> Q read(RoutingContext context, Buffer body, Class<Q> type) {
        HttpServerRequest request = context.request();
        Map<String, List<String>> parameters = new HashMap<>(query(request));
        if (!isRead(request) && !request.method().equals(HttpMethod.DELETE)) {
            // URLs end up in logs, so nothing but a flag may move there from a body.
            parameters.keySet().removeIf(name -> !Requests.isFlag(type, name));
        }
        context.pathParams().forEach((name, text) -> parameters.put(name, List.of(text)));
        return Requests.read(body, arrayField, parameters, type);
    }

    private static boolean isRead(HttpServerRequest request) {
        return request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
    }

    private static Map<String, List<String>> query(HttpServerRequest request) {
        if (request.query() == null) {
            return Map.of();
        }
        try {
            return new QueryStringDecoder(request.query(), StandardCharsets.UTF_8, false, MAX_QUERY_PARAMETERS, true)
                    .parameters();
        } catch (IllegalArgumentException e) {
            throw new OperationException(400, "bad_request", "the query has a % that starts no escape");
        }
    }
}
