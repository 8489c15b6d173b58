package dev.croniq.http;

import dev.croniq.plugin.http.Endpoint;
import dev.croniq.plugin.http.Routes;
import dev.croniq.plugin.operations.Api;
import dev.croniq.plugin.operations.Call;
import dev.croniq.plugin.operations.Declaration;
import dev.croniq.plugin.operations.Heartbeats;
import dev.croniq.plugin.operations.Operations;
import dev.croniq.port.Body;
import dev.croniq.port.LongList;
import dev.croniq.port.Replies;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/** Gives each operation the routes that it declares, and with them its address on the bridge. */
public final class OperationRoutes {
    private OperationRoutes() {}

    public static void mount(Routes routes, Operations operations) {
        for (Declaration operation : operations.declarations()) {
            for (String route : operation.api().route()) {
                String[] parts = route.split(" ", 2);
                adjust(
                        mount(
                                routes,
                                HttpMethod.valueOf(parts[0]),
                                parts[1],
                                operation,
                                operation.request(),
                                operations),
                        operation);
            }
        }
        for (HttpMethod method : List.of(HttpMethod.GET, HttpMethod.HEAD, HttpMethod.POST)) {
            for (String path : List.of("/ping/{token}", "/ping/{token}/{signal}")) {
                routes.raw(method, path, (context, nobody) -> ping(context, operations.heartbeats()))
                        .open();
            }
        }
        routes.raw(
                        HttpMethod.GET,
                        "/openapi.yaml",
                        (context, anybody) -> context.response()
                                .putHeader(HttpHeaders.CONTENT_TYPE, "application/yaml")
                                .end(reference()))
                .open();
    }

    private static <Q> Endpoint<?> mount(
            Routes routes,
            HttpMethod method,
            String path,
            Declaration operation,
            Class<Q> type,
            Operations operations) {
        return switch (operation.form()) {
            case PLAIN ->
                routes.mount(
                        method,
                        path,
                        type,
                        (caller, request) ->
                                LongList.orWhole(request, page -> operations.call(new Call(operation, caller, page))));
            case WAITING ->
                routes.waiting(
                        method,
                        path,
                        type,
                        (caller, request, abandoned) ->
                                operations.call(new Call(operation, caller, request, abandoned, null)));
            case STREAMING ->
                routes.stream(
                                path,
                                type,
                                (caller, request, events) -> operations
                                        .call(new Call(operation, caller, request, null, events))
                                        .mapEmpty())
                        .ticket();
        };
    }

    private static void adjust(Endpoint<?> endpoint, Declaration operation) {
        Api api = operation.api();
        Optional.ofNullable(operation.scope()).ifPresent(endpoint::scope);
        if (api.scope().equals(Api.NONE)) {
            endpoint.open();
        }
        if (!api.arrayBody().isEmpty()) {
            endpoint.arrayBody(api.arrayBody());
        }
        if (api.creates()) {
            endpoint.status(answer -> answer instanceof Api.MaybeCreated maybe && !maybe.created() ? 200 : 201);
        }
    }

    /** The body is a job's output, not JSON. */
    private static void ping(RoutingContext context, Heartbeats heartbeats) {
        Body.beginning(context.request())
                .compose(body -> heartbeats.ping(
                        new Heartbeats.Ping(context.pathParam("token"), context.pathParam("signal"), body.toString())))
                .onComplete(pinged -> Replies.send(context.response(), 200, pinged), context::fail);
    }

    private static Buffer reference() {
        try (InputStream in = OperationRoutes.class.getResourceAsStream("openapi.yaml")) {
            return Buffer.buffer(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
