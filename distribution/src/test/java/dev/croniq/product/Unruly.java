package dev.croniq.product;

import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.http.HttpRoutes;
import dev.croniq.plugin.http.Routes;
import dev.croniq.plugin.language.Problems;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Operation;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;

/** A plugin that misbehaves. {@link PluginsIT} packs it into several jars, and each jar's title says how. */
public final class Unruly implements HttpRoutes, Notifier {
    static final List<String> BLOCKERS =
            List.of("route", "raw", "router", "result", "listener", "verticles", "workers", "notifier", "callback");

    private final String way = Unruly.class.getPackage().getImplementationTitle();

    @Override
    public void mount(Routes routes, PluginContext context) {
        String path = "/unruly/" + way;
        switch (way) {
            case "route" -> routes.get(path, Operation.None.class, (caller, none) -> block());
            case "raw" -> routes.raw(HttpMethod.GET, path, (http, credential) -> block());
            case "router" -> routes.router().get(path).handler(http -> block());
            case "result" ->
                routes.get(
                        path,
                        Operation.None.class,
                        (caller, none) -> context.operations()
                                .jobs()
                                .deactivate(caller, new Jobs.Key("demo:idle"))
                                .compose(job -> block()));
            case "listener" -> context.events().subscribe(events -> block());
            case "verticles" ->
                context.vertx().deployVerticle(() -> own -> block(), new DeploymentOptions().setInstances(8));
            case "workers" ->
                IntStream.range(0, 20).forEach(i -> context.vertx().executeBlocking(this::block, false));
            case "thrower" -> {
                context.events().subscribe(events -> fail());
                routes.get(path, Operation.None.class, (caller, none) -> fail());
                routes.raw(HttpMethod.POST, path, (http, credential) -> fail());
                routes.stream(
                        "/unruly/stream",
                        Operation.None.class,
                        context.operations().runners()::stream);
            }
            default -> {}
        }
    }

    @Override
    public String kind() {
        return way;
    }

    @Override
    public void check(Channel channel, Problems problems) {}

    @Override
    public Future<Void> send(Alert alert, Channel channel, PluginContext context) {
        return switch (way) {
            case "notifier" -> block();
            case "callback" -> context.vertx().timer(1).compose(later -> block());
            default -> fail();
        };
    }

    private Future<Void> block() {
        System.out.println("blocking in " + way + ".");
        new Semaphore(0).acquireUninterruptibly();
        return Future.succeededFuture();
    }

    private static Future<Void> fail() {
        throw new AssertionError("unruly");
    }
}
