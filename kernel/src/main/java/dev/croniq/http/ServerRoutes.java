package dev.croniq.http;

import static dev.croniq.plugin.operations.Scope.ADMIN;
import static dev.croniq.plugin.operations.Scope.RUNNERS_READ;
import static dev.croniq.plugin.operations.Scope.RUNNERS_WRITE;

import dev.croniq.plugin.http.Routes;
import dev.croniq.plugin.operations.Operation.None;
import dev.croniq.plugin.operations.Operations;
import dev.croniq.plugin.operations.Runners;
import dev.croniq.plugin.operations.Server;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The routes of the server itself and of its runners. */
public final class ServerRoutes {
    private ServerRoutes() {}

    public static void mount(Routes routes, Operations operations) {
        Server server = operations.server();
        routes.get("/health", None.class, server::health).open();
        routes.get("/ready", None.class, server::ready).open();
        routes.get("/version", None.class, server::version).open();
        routes.get("/v1/maintenance", None.class, server::maintenance);
        routes.put("/v1/maintenance", Server.SetMaintenance.class, server::setMaintenance)
                .scope(ADMIN);
        routes.get("/v1/maintenance/held", None.class, server::held).scope(ADMIN);
        routes.post("/v1/maintenance/drop", Server.DropHeld.class, server::dropHeld)
                .scope(ADMIN);
        routes.get("/v1/system/diagnostics", None.class, server::diagnostics).scope(ADMIN);
        routes.get("/v1/cluster", None.class, server::cluster).scope(RUNNERS_READ);
        routes.get("/v1/plugins", None.class, server::plugins).scope(ADMIN);

        Runners runners = operations.runners();
        routes.get("/v1/runners", None.class, runners::list).scope(RUNNERS_READ);
        routes.stream("/v1/runners/stream", None.class, runners::stream)
                .scope(RUNNERS_READ)
                .ticket();
        routes.delete("/v1/runners/{id}", Runners.Id.class, runners::delete).scope(RUNNERS_WRITE);

        Buffer reference = reference();
        routes.raw(
                        HttpMethod.GET,
                        "/openapi.yaml",
                        (context, anybody) -> context.response()
                                .putHeader(HttpHeaders.CONTENT_TYPE, "application/yaml")
                                .end(reference))
                .open();
    }

    private static Buffer reference() {
        try (InputStream in = ServerRoutes.class.getResourceAsStream("openapi.yaml")) {
            return Buffer.buffer(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
