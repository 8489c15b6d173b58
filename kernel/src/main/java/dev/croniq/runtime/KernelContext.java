package dev.croniq.runtime;

import dev.croniq.plugin.Events;
import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.operations.Operations;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Map;

/** The kernel as plugins see it. */
public final class KernelContext implements PluginContext {
    private final Services services;
    private final Operations operations;
    private final Map<String, String> environment;

    public KernelContext(Services services, Operations operations, Map<String, String> environment) {
        this.services = services;
        this.operations = operations;
        this.environment = environment;
    }

    @Override
    public Vertx vertx() {
        return services.vertx();
    }

    @Override
    public Operations operations() {
        return operations;
    }

    @Override
    public Events events() {
        return services.events();
    }

    @Override
    public List<Directive> blocks(String name) {
        return services.configuration().current().blocks().stream()
                .filter(block -> block.keyword().equals(name))
                .toList();
    }

    @Override
    public Map<String, String> environment() {
        return environment;
    }

    @Override
    public String version() {
        return Build.CURRENT.version();
    }
}
