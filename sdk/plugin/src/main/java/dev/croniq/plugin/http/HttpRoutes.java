package dev.croniq.plugin.http;

import dev.croniq.plugin.PluginContext;
import org.pf4j.ExtensionPoint;

/** The extension point for routes on the main port. */
public interface HttpRoutes extends ExtensionPoint {
    /** Called once, before the port opens. */
    void mount(Routes routes, PluginContext context);
}
