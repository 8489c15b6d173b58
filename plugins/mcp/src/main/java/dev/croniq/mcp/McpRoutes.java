package dev.croniq.mcp;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.http.HttpRoutes;
import dev.croniq.plugin.http.Routes;
import dev.croniq.plugin.language.BlockChecker;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.Problems;
import dev.croniq.plugin.operations.Scope;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;

/** Streamable HTTP at {@code /mcp}. It keeps no sessions, so any node of a cluster can take any request. */
@Extension
public final class McpRoutes implements HttpRoutes, BlockChecker {
    static final String PATH = "/mcp";
    static final String READ_ONLY = "read_only";

    private @Nullable Future<Protocol> protocol;

    @Override
    public String block() {
        return "mcp";
    }

    @Override
    public void check(Directive block, Problems problems) {
        McpSettings.read(List.of(block), problems);
    }

    @Override
    public void mount(Routes routes, PluginContext context) {
        routes.raw(null, PATH, (http, credential) -> {
                    admit(http, McpSettings.read(context.blocks(block()), Problems.STRICT));
                    boolean readOnly = http.queryParam(READ_ONLY).stream().anyMatch(value -> !value.equals("false"));
                    routes.body(http)
                            .compose(body -> protocol(context)
                                    .compose(server -> server.answer(
                                            Grant.of(credential, readOnly),
                                            http.request().headers(),
                                            body.toString())))
                            .onComplete(reply -> send(http, reply.status(), reply.json()), http::fail);
                })
                .scope(Scope.MCP_READ)
                .forLimitedCallers(true);
    }

    /** Building the SDK's server takes time and memory, which only those who use it should pay. */
    private synchronized Future<Protocol> protocol(PluginContext context) {
        if (protocol == null) {
            protocol = context.vertx()
                    .executeBlocking(() -> new Protocol(new Tools(context.operations()).all(), context.version()));
        }
        return protocol;
    }

    /** Host and Origin are checked so that a web page cannot reach a local server under a name of its own. */
    private static void admit(RoutingContext http, McpSettings settings) {
        HttpServerRequest request = http.request();
        if (!settings.enabled()) {
            throw new OperationException(404, "not_found", "MCP is switched off by the Croniqfile's mcp block");
        }
        HostAndPort host = request.authority();
        String name = host == null ? "" : host.host() + (host.port() < 0 ? "" : ":" + host.port());
        if (!settings.allows(name)) {
            throw stranger("host", name);
        }
        String origin = request.getHeader("Origin");
        if (origin != null && !(origin.matches("(?i)https?://.*") && settings.allows(origin.split("//", 2)[1]))) {
            throw stranger("origin", origin);
        }
        if (!request.method().equals(HttpMethod.POST)) {
            http.response().putHeader("Allow", "POST");
            throw new OperationException(405, "method_not_allowed", PATH + " takes POST");
        }
    }

    private static OperationException stranger(String what, String name) {
        return OperationException.forbidden(
                "MCP does not answer to the %s '%s'; add its name to mcp { allowed_hosts … } in the server's Croniqfile"
                        .formatted(what, name));
    }

    private static void send(RoutingContext http, int status, String json) {
        if (!json.isEmpty()) {
            http.response().putHeader("Content-Type", "application/json");
        }
        http.response()
                .setStatusCode(status)
                .putHeader("Cache-Control", "no-store")
                .end(Buffer.buffer(json));
    }
}
