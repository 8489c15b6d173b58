package dev.croniq.runtime.plugins;

import dev.croniq.feature.Host;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Gives each plugin its own view of the running kernel. */
public final class PluginHost {
    private final Host host;
    private final Plugins plugins;
    private final Map<String, String> environment;
    private final Map<String, KernelContext> contexts = new ConcurrentHashMap<>();

    public PluginHost(Host host, Plugins plugins, Map<String, String> environment) {
        this.host = host;
        this.plugins = plugins;
        this.environment = environment;
    }

    public KernelContext contextOf(Object extension) {
        return contexts.computeIfAbsent(
                plugins.idOf(extension.getClass()),
                id -> new KernelContext(
                        host,
                        environment,
                        new PluginLoop("the plugin " + id, extension.getClass(), host.vertx(), null)));
    }

    /** The embedding application is kept apart from the kernel as a plugin is. */
    public KernelContext applicationOn(@Nullable Vertx given) {
        return contexts.computeIfAbsent(
                "",
                id -> new KernelContext(
                        host, environment, new PluginLoop("the application", Host.class, host.vertx(), given)));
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
