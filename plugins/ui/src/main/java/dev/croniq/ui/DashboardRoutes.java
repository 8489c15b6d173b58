package dev.croniq.ui;

import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.http.BasePath;
import dev.croniq.plugin.http.HttpRoutes;
import dev.croniq.plugin.http.Routes;
import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.nio.file.Path;
import org.pf4j.Extension;

/** Takes the paths that nothing else wants. It reads no file before the first request. */
@Extension
public final class DashboardRoutes implements HttpRoutes {
    @Override
    public void mount(Routes routes, PluginContext context) {
        String folder = context.environment().getOrDefault("CRONIQ_UI_DIR", "");
        WebFiles files = folder.isBlank() ? WebFiles.bundled() : WebFiles.in(Path.of(folder));
        String appUrl = context.environment().getOrDefault("CRONIQ_APP_URL", "").strip();
        routes.router()
                .route()
                .method(HttpMethod.GET)
                .method(HttpMethod.HEAD)
                .last()
                .handler(new WebHandler(files, BasePath.of(URI.create(appUrl))));
    }
}
