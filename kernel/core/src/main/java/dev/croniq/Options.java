package dev.croniq;

import dev.croniq.feature.Configuration;
import dev.croniq.plugin.store.StoreRequest;
import dev.croniq.port.HttpSettings;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What was set on the builder, before the environment and the Croniqfile fill in the rest. */
final class Options {
    Map<String, String> environment = Map.of();
    InstantSource clock = InstantSource.system();
    Consumer<Configuration> onConfigured = configuration -> {};
    /** Whether to listen, and to keep data on disk, even if nothing says where. */
    boolean server;

    boolean watch;
    boolean maintenance;
    boolean storeMustExist;
    StoreRequest.Purpose purpose = StoreRequest.Purpose.SERVE;

    @Nullable
    Vertx vertx;

    @Nullable
    Path croniqfile;

    @Nullable
    Path dataDirectory;

    @Nullable
    Path pluginsDirectory;

    @Nullable
    String database;

    @Nullable
    DataSource dataSource;

    @Nullable
    String listen;

    @Nullable
    String metrics;

    @Nullable
    String advertise;

    @Nullable
    String peerListen;

    HttpSettings.@Nullable Tls tls;
}
