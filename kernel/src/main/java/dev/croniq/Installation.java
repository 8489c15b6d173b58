package dev.croniq;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.croniqfile.Settings;
import dev.croniq.http.HttpSettings;
import dev.croniq.metrics.Metrics;
import dev.croniq.plugin.Environment;
import dev.croniq.plugin.language.LanguageExtension;
import dev.croniq.plugin.store.Store;
import dev.croniq.plugin.store.StoreProvider;
import dev.croniq.plugin.store.StoreRequest;
import dev.croniq.runtime.Configuration;
import dev.croniq.runtime.Plugins;
import dev.croniq.runtime.Stores;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where things are, by one rule: the builder wins over the environment, and that over the Croniqfile. */
final class Installation {
    private static final String DEFAULT_LISTEN = ":4000";

    /** A database in memory is full at 1 GiB, and then nothing fires. */
    private static final Duration RETENTION_IN_MEMORY = Duration.ofDays(1);

    final Options options;
    final Plugins plugins;
    final Configuration configuration;
    final Optional<Metrics> metrics;

    /** Loads the plugins and the Croniqfile. Blocks. */
    Installation(Options options) {
        this.options = options;
        // A faulty file would otherwise show only when an alert fails.
        new Environment(options.environment).privateAuthorities();
        this.plugins = Plugins.load(options.pluginsDirectory);
        this.configuration = new Configuration(
                new CroniqfileLoader(options.environment, plugins.extensions(LanguageExtension.class)),
                options.croniqfile);
        this.metrics = metrics();
        options.onConfigured.accept(configuration);
    }

    Future<Store> openStore(Vertx vertx) {
        String database = database();
        if (database.endsWith(":memory:")) {
            configuration.retainByDefault(RETENTION_IN_MEMORY);
        }
        if (options.storeMustExist) {
            Stores.provider(plugins, database).requireExisting(database, dataFolder());
        }
        return Stores.open(
                plugins, vertx, new StoreRequest(database, dataFolder(), options.environment, options.purpose));
    }

    StoreProvider.Restored restore(Path backup) {
        StoreProvider provider = Stores.provider(plugins, database());
        StoreRequest request = new StoreRequest(database(), dataFolder(), options.environment);
        return Plugins.within(provider.getClass(), () -> provider.restore(request, backup));
    }

    private String database() {
        return choose(options.database, "CRONIQ_DB", Settings::db)
                .orElse(options.server || dataDirectory().isPresent() ? "sqlite" : "sqlite::memory:");
    }

    Path dataFolder() {
        return dataDirectory().orElse(Path.of(".data"));
    }

    /** None for an embedded scheduler that was not asked to listen. */
    Optional<HttpSettings> http() {
        Optional<String> listen = options.server || options.listen != null
                ? choose(options.listen, "CRONIQ_LISTEN", Settings::listen).or(() -> Optional.of(DEFAULT_LISTEN))
                : Optional.empty();
        Map<String, String> environment = new HashMap<>(options.environment);
        choose(null, "CRONIQ_APP_URL", Settings::appUrl).ifPresent(url -> environment.put("CRONIQ_APP_URL", url));
        return listen.map(ListenAddress::parse)
                .map(address -> HttpSettings.of(address.host(), address.port(), options.tls, environment));
    }

    HttpSettings peerHttp() {
        ListenAddress address = ListenAddress.parse(
                choose(options.peerListen, "CRONIQ_PEER_LISTEN", none -> null).orElse(":0"));
        return HttpSettings.of(address.host(), address.port(), options.tls, options.environment);
    }

    Optional<String> advertise() {
        return choose(options.advertise, "CRONIQ_ADVERTISE", none -> null);
    }

    private Optional<Metrics> metrics() {
        String path = requireNonNullElse(configuration.settings().metricsPath(), "/metrics");
        return choose(options.metrics, "CRONIQ_METRICS", Settings::metricsListen)
                .map(ListenAddress::parse)
                .map(address -> new Metrics(address.host(), address.port(), path));
    }

    private Optional<Path> dataDirectory() {
        // A folder that the Croniqfile names lies beside it, as its imports do, wherever the server is started from.
        Function<Settings, @Nullable String> besideFile =
                settings -> settings.dataDir() == null || options.croniqfile == null
                        ? null
                        : options.croniqfile.resolveSibling(settings.dataDir()).toString();
        return Optional.ofNullable(options.dataDirectory)
                .or(() -> choose(null, "CRONIQ_DATA_DIR", besideFile).map(Path::of));
    }

    private Optional<String> choose(
            @Nullable String given, String variable, Function<Settings, @Nullable String> inFile) {
        return Optional.ofNullable(given)
                .or(() -> Optional.ofNullable(options.environment.get(variable)).filter(value -> !value.isBlank()))
                .or(() -> Optional.ofNullable(inFile.apply(configuration.settings())));
    }
}
