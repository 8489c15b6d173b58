package dev.croniq.plugin;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.operations.Operations;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Map;

/** What a running kernel offers to its plugins. */
public interface PluginContext {
    /** The plugin's own, with one event loop. Its routes and listeners run there, and it closes with the kernel. */
    Vertx vertx();

    Operations operations();

    Events events();

    /** The top-level blocks of this name in the Croniqfile that is in force now. */
    List<Directive> blocks(String name);

    /** The Croniqfile's {@code app_url} is in it as {@code CRONIQ_APP_URL}. */
    Map<String, String> environment();

    /** Of Croniq itself. */
    String version();
}
