package dev.croniq.store.sqlite;

import dev.croniq.plugin.store.Store;
import dev.croniq.plugin.store.StoreProvider;
import dev.croniq.store.sql.SqlStore;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.Locale;
import org.pf4j.Extension;

/** Serves {@code sqlite} (a file in the data folder), {@code sqlite:PATH} and {@code sqlite::memory:}. */
@Extension
public final class SqliteStoreProvider implements StoreProvider {
    private static final String NAME = "sqlite";
    private static final String PREFIX = NAME + ":";

    @Override
    public boolean accepts(String database) {
        return database.equalsIgnoreCase(NAME)
                || database.toLowerCase(Locale.ROOT).startsWith(PREFIX);
    }

    @Override
    public Future<Store> open(Vertx vertx, String database, Path dataDirectory) {
        String place = database.substring(Math.min(database.length(), PREFIX.length()));
        return vertx.executeBlocking(
                        () -> switch (place) {
                            case "" -> SqliteBackend.inFile(dataDirectory.resolve("croniq.db"));
                            case ":memory:" -> SqliteBackend.inMemory();
                            // People used to database URLs write sqlite://PATH.
                            default -> SqliteBackend.inFile(Path.of(place.replaceFirst("^//", "")));
                        },
                        false)
                .compose(backend -> SqlStore.open(vertx, backend));
    }
}
