package dev.croniq.runtime.plugins;

import dev.croniq.feature.Build;
import dev.croniq.feature.Host;
import dev.croniq.plugin.Events;
import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.operations.Operations;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Map;

/** The kernel as one plugin sees it. */
public record KernelContext(Host host, Map<String, String> environment, PluginLoop loop) implements PluginContext {

    @Override
    public Vertx vertx() {
        return loop.vertx();
    }

    @Override
    public Operations operations() {
        return loop.operations(host.operations());
    }

    @Override
    public Events events() {
        return loop.events(host.events());
    }

    @Override
    public List<Directive> blocks(String name) {
        return host.configuration().current().blocks().stream()
                .filter(block -> block.keyword().equals(name))
                .toList();
    }

    @Override
    public String version() {
        return Build.CURRENT.version();
    }
}
