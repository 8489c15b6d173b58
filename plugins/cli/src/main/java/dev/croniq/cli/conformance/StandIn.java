package dev.croniq.cli.conformance;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Requests;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import io.vertx.ext.web.handler.sockjs.SockJSHandler;
import io.vertx.ext.web.handler.sockjs.SockJSSocket;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;

/** Takes a server's place on loopback, over HTTP and the bridge, and passes each call to a {@link Witness}. */
final class StandIn {
    /** The original's routes, as their addresses. */
    private static final Map<String, String> ALIASES =
            Map.of("croniq.poll", "croniq.work.poll", "croniq.complete", "croniq.work.ack");

    final String key = "croniq_" + UUID.randomUUID().toString().replace("-", "");

    private final Witness witness;

    StandIn(Witness witness) {
        this.witness = witness;
    }

    Future<HttpServer> listen(Vertx vertx) {
        Router router = Router.router(vertx);
        router.route("/eventbus/*").subRouter(SockJSHandler.create(vertx).socketHandler(this::bridge));
        router.route().handler(BodyHandler.create(false).setBodyLimit(Requests.MAX_BYTES));
        router.post("/v1/work/:id/events")
                .handler(call -> http(
                        call,
                        "croniq.work.events",
                        () -> JsonObject.of(
                                "execution_id",
                                call.pathParam("id"),
                                "events",
                                call.body().asJsonArray())));
        router.post("/v1/*").handler(call -> {
            String address =
                    "croniq" + call.normalizedPath().substring("/v1".length()).replace('/', '.');
            http(
                    call,
                    ALIASES.getOrDefault(address, address),
                    () -> call.body().isEmpty() ? new JsonObject() : call.body().asJsonObject());
        });
        return vertx.createHttpServer().requestHandler(router).listen(0, "127.0.0.1");
    }

    private void http(RoutingContext call, String address, Supplier<JsonObject> body) {
        Future<?> answer = address.equals("croniq.auth.ticket") && hasKey(call)
                ? Future.succeededFuture(Map.of("ticket", key, "expires_in", 30))
                : witness.call(hasKey(call), address, body);
        call.response().putHeader("Content-Type", "application/json");
        answer.onComplete(result -> call.end(Json.write(result)), failure -> {
            OperationException refusal = OperationException.from(failure);
            call.response().setStatusCode(refusal.status()).end(Json.write(error(refusal)));
        });
    }

    private void bridge(SockJSSocket socket) {
        boolean admitted = hasKey(socket.routingContext());
        // The runner's process is killed in the end.
        socket.exceptionHandler(closed -> {});
        socket.handler(bytes -> {
            JsonObject message = bytes.toJsonObject();
            String replyTo = message.getString("replyAddress", "");
            if (!"send".equals(message.getString("type"))) {
                socket.write(Buffer.buffer(Json.write(Map.of("type", "pong"))));
                return;
            }
            witness.call(admitted, message.getString("address", ""), () -> message.getJsonObject("body"))
                    .<Object>map(result -> Map.of("type", "rec", "address", replyTo, "body", result))
                    .otherwise(failure -> {
                        OperationException refusal = OperationException.from(failure);
                        return Map.of(
                                "type",
                                "err",
                                "address",
                                replyTo,
                                "failureCode",
                                refusal.status(),
                                "failureType",
                                "RECIPIENT_FAILURE",
                                "message",
                                String.valueOf(refusal.getMessage()),
                                "body",
                                error(refusal));
                    })
                    .onSuccess(reply -> socket.write(Buffer.buffer(Json.write(reply))));
        });
    }

    private boolean hasKey(RoutingContext call) {
        String header = call.request().getHeader("Authorization");
        return (header != null && header.endsWith(" " + key))
                || key.equals(call.request().getParam("ticket"));
    }

    private static Map<String, String> error(OperationException refusal) {
        return Map.of("error", refusal.code(), "message", String.valueOf(refusal.getMessage()));
    }
}
