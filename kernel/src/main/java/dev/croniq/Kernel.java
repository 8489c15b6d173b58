package dev.croniq;

import dev.croniq.auth.Access;
import dev.croniq.cluster.Node;
import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.engine.CustomSchedules;
import dev.croniq.engine.Engine;
import dev.croniq.http.AccessRoutes;
import dev.croniq.http.AlertRoutes;
import dev.croniq.http.CatalogRoutes;
import dev.croniq.http.HistoryRoutes;
import dev.croniq.http.HttpApi;
import dev.croniq.http.HttpSettings;
import dev.croniq.http.PluginRoutes;
import dev.croniq.http.RenewingReload;
import dev.croniq.http.RunRoutes;
import dev.croniq.http.ServerRoutes;
import dev.croniq.http.WorkRoutes;
import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.http.HttpRoutes;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operations;
import dev.croniq.plugin.operations.Reload;
import dev.croniq.plugin.store.Store;
import dev.croniq.runtime.AlertSender;
import dev.croniq.runtime.Auditor;
import dev.croniq.runtime.Configuration;
import dev.croniq.runtime.Courier;
import dev.croniq.runtime.EventFeed;
import dev.croniq.runtime.EventLog;
import dev.croniq.runtime.FileWatch;
import dev.croniq.runtime.Janitor;
import dev.croniq.runtime.KernelContext;
import dev.croniq.runtime.Leadership;
import dev.croniq.runtime.PluginHost;
import dev.croniq.runtime.Scheduler;
import dev.croniq.runtime.Services;
import dev.croniq.runtime.operations.KernelOperations;
import io.vertx.core.Deployable;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import java.net.URI;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires the parts together and starts them in order. They stop in the reverse order, also if the start fails. */
final class Kernel {
    private static final Logger LOG = LoggerFactory.getLogger(Kernel.class);

    final Services services;
    final Operations operations;
    /** The kernel as the embedding application sees it, from threads that are not the kernel's. */
    final KernelContext application;

    private final Vertx vertx;
    private final Installation installation;
    private final Deque<Supplier<Future<?>>> stops = new ArrayDeque<>();
    private final CustomSchedules customSchedules;
    private final Access access;
    private final PluginHost pluginHost;
    private final Operations ownOperations;

    /** Null on a store that admits one scheduler. */
    private final @Nullable Node node;

    private final AlertSender alertSender;
    private @Nullable HttpApi api;
    private int port;

    Kernel(Vertx vertx, Installation installation, Store store, CustomSchedules customSchedules) {
        this.customSchedules = customSchedules;
        this.vertx = vertx;
        this.installation = installation;
        Options options = installation.options;
        Configuration configuration = installation.configuration;
        EventFeed events = new EventFeed(vertx);
        onStop(events::close);
        node = store.membership()
                .map(nodes ->
                        new Node(vertx, nodes, store.documents(), configuration, options.clock, options.environment))
                .orElse(null);
        InstantSource clock = node == null ? options.clock : node.clock();
        Scheduler scheduler = new Scheduler(
                node == null ? Leadership.alone(store) : node.leadership(),
                store.documents(),
                this::engineSetup,
                clock,
                events);
        services = new Services(
                vertx,
                store,
                scheduler,
                events,
                configuration,
                new Auditor(store.audit(), clock),
                installation.plugins,
                clock);
        alertSender = new AlertSender(services, this::pluginContext, this::dashboard);
        Operations plain = new KernelOperations(services, alertSender, options.environment);
        ownOperations = options.tls == null
                ? plain
                : RenewingReload.addTo(
                        plain, vertx, () -> Optional.ofNullable(api).flatMap(HttpApi::renewCertificate));
        operations = node == null ? ownOperations : node.route(ownOperations);
        access = new Access(vertx, store, clock, options.environment);
        pluginHost = new PluginHost(services, operations, options.environment);
        application = pluginHost.applicationOn(options.vertx);
        stops.push(pluginHost::close);
    }

    /** The port opens before the first term, so that a port in use stops the start before anything has fired. */
    Future<?> start() {
        installation.configuration.current().warnings().forEach(warning -> LOG.warn("{}", warning.summary()));
        stops.push(services.events().subscribe(EventLog::write)::unregister);
        return openPort()
                .compose(serving -> serveMetrics())
                .compose(measuring -> deploy(services.scheduler()))
                .compose(leading -> deploy(new Courier(services, alertSender)))
                .compose(delivering -> deploy(janitor()))
                .compose(pruning -> watchFile());
    }

    Future<?> stop() {
        Supplier<Future<?>> next = stops.poll();
        return next == null
                ? Future.succeededFuture()
                : Future.succeededFuture()
                        .compose(start -> next.get())
                        .onFailure(fault -> LOG.error("A part of the server did not stop cleanly", fault))
                        .transform(stopped -> stop());
    }

    Future<Reload.Result> reload() {
        return Future.succeededFuture()
                .compose(start -> operations.reload().reload(Caller.SYSTEM, new Reload.Request(false)));
    }

    HttpApi api() {
        if (api == null) {
            throw new IllegalStateException("this scheduler does not listen; give the builder an address");
        }
        return api;
    }

    URI url() {
        HttpSettings settings = api().settings();
        String host = settings.host().equals("0.0.0.0") ? "localhost" : settings.host();
        return URI.create("%s://%s:%d"
                .formatted(
                        settings.tls() == null ? "http" : "https", host.contains(":") ? "[" + host + "]" : host, port));
    }

    private Optional<String> dashboard() {
        return Optional.ofNullable(api)
                .map(serving -> Optional.ofNullable(serving.settings().appUrl())
                        .orElseGet(this::url)
                        .toString());
    }

    private PluginContext pluginContext(Object extension) {
        return pluginHost.contextOf(extension);
    }

    private Future<Void> openPort() {
        if (node != null) {
            return join(node);
        }
        return installation.http().map(settings -> serve(settings, false)).orElseGet(Future::succeededFuture);
    }

    private Future<Void> serveMetrics() {
        return installation
                .metrics
                .map(metrics -> deploy(metrics.verticle(services, ownOperations)))
                .orElseGet(Future::succeededFuture);
    }

    private Janitor janitor() {
        Configuration configuration = installation.configuration;
        return new Janitor(
                services.store(),
                services.scheduler(),
                configuration.retention(),
                configuration.engineSettings().dedupWindow());
    }

    private Future<Void> watchFile() {
        if (!installation.options.watch) {
            return Future.succeededFuture();
        }
        return vertx.executeBlocking(() -> new FileWatch(installation.configuration, this::reload))
                .compose(this::deploy);
    }

    /** A node that was not asked to listen still needs a port for its peers. */
    private Future<Void> join(Node cluster) {
        Optional<HttpSettings> asked = installation.http();
        HttpSettings settings = asked.orElseGet(installation::peerHttp);
        return cluster.prepare()
                .compose(prepared -> serve(settings, asked.isEmpty()))
                .compose(serving -> cluster.join(
                        services.scheduler(), installation.advertise().orElse(null), settings, port, this::deploy));
    }

    private Future<Void> serve(HttpSettings settings, boolean peersOnly) {
        HttpApi routes = new HttpApi(vertx, access.authenticator(), settings);
        api = peersOnly ? null : routes;
        if (node != null) {
            node.guard(routes, peersOnly);
        }
        mount(routes);
        onStop(access::stop);
        return (peersOnly ? access.watch() : access.start())
                .compose(ready -> deploy(context -> routes.listen().onSuccess(this::listening)));
    }

    private void mount(HttpApi routes) {
        WorkRoutes.mount(routes, operations);
        CatalogRoutes.mount(routes, operations);
        RunRoutes.mount(routes, operations);
        HistoryRoutes.mount(routes, operations);
        ServerRoutes.mount(routes, operations);
        AlertRoutes.mount(routes, operations.alerts());
        AccessRoutes.mount(routes, access);
        for (HttpRoutes plugin : installation.plugins.extensions(HttpRoutes.class)) {
            KernelContext context = pluginHost.contextOf(plugin);
            installation.plugins.call(plugin, () -> plugin.mount(new PluginRoutes(routes, context.loop()), context));
        }
    }

    private void listening(HttpServer server) {
        port = server.actualPort();
    }

    private Future<Void> deploy(Deployable verticle) {
        return vertx.deployVerticle(verticle)
                .onSuccess(id -> stops.push(() -> vertx.undeploy(id)))
                .mapEmpty();
    }

    private void onStop(Runnable stop) {
        stops.push(() -> {
            stop.run();
            return Future.succeededFuture();
        });
    }

    private Engine.Setup engineSetup() {
        Configuration configuration = installation.configuration;
        Croniqfile file = configuration.current();
        return new Engine.Setup(configuration.engineSettings(), file.definitions(), file.secrets(), customSchedules);
    }
}
