package dev.croniq.runtime;

import dev.croniq.plugin.operations.Operations;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Gives each plugin its own view of the running kernel. */
public final class PluginHost {
    private final Services services;
    private final Operations operations;
    private final Map<String, String> environment;
    private final Map<String, KernelContext> contexts = new ConcurrentHashMap<>();

    public PluginHost(Services services, Operations operations, Map<String, String> environment) {
        this.services = services;
        this.operations = operations;
        this.environment = environment;
    }

    public KernelContext contextOf(Object extension) {
        return contexts.computeIfAbsent(
                services.plugins().idOf(extension.getClass()),
                id -> new KernelContext(
                        services,
                        operations,
                        environment,
                        new PluginLoop("the plugin " + id, extension.getClass(), services.vertx(), null)));
    }

    /** The embedding application is kept apart from the kernel as a plugin is. */
    public KernelContext applicationOn(@Nullable Vertx given) {
        return contexts.computeIfAbsent(
                "",
                id -> new KernelContext(
                        services,
                        operations,
                        environment,
                        new PluginLoop("the application", Services.class, services.vertx(), given)));
    }

    public Future<?> close() {
        return Future.join(contexts.values().stream()
                        .map(context -> Future.fromCompletionStage(
                                        context.loop().close())
                                .onFailure(context.loop()::reportStuck))
                        .toList())
                .otherwiseEmpty();
    }
}
