package dev.croniq.store.sqlite;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.store.Store;
import dev.croniq.plugin.store.StoreProvider;
import dev.croniq.plugin.store.StoreRequest;
import dev.croniq.store.sql.SqlStore;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.pf4j.Extension;

/** Serves {@code sqlite} (a file in the data folder), {@code sqlite:PATH} and {@code sqlite::memory:}. */
@Extension
public final class SqliteStoreProvider implements StoreProvider {
    private static final String NAME = "sqlite";
    private static final String PREFIX = NAME + ":";

    @Override
    public Optional<String> usualDatabase(boolean lasting) {
        return Optional.of(lasting ? "sqlite" : "sqlite::memory:");
    }

    @Override
    public boolean keepsInMemory(String database) {
        return database.endsWith(":memory:");
    }

    @Override
    public boolean accepts(String database) {
        return database.equalsIgnoreCase(NAME)
                || database.toLowerCase(Locale.ROOT).startsWith(PREFIX);
    }

    @Override
    public Future<Store> open(Vertx vertx, String database, Path dataDirectory) {
        return open(vertx, new StoreRequest(database, dataDirectory, Map.of()));
    }

    @Override
    public Future<Store> open(Vertx vertx, StoreRequest request) {
        return vertx.executeBlocking(
                        () -> file(request.database(), request.dataDirectory())
                                .map(SqliteBackend::inFile)
                                .orElseGet(SqliteBackend::inMemory),
                        false)
                .compose(backend -> SqlStore.open(vertx, backend, request.purpose()));
    }

    @Override
    public void requireExisting(String database, Path dataDirectory) {
        file(database, dataDirectory).filter(Files::notExists).ifPresent(missing -> {
            throw new OperationException(
                    404,
                    "not_found",
                    "there is no database %s; --data-dir names the server's data folder".formatted(missing));
        });
    }

    @Override
    public Restored restore(StoreRequest request, Path backup) {
        return Restore.run(
                backup,
                file(request.database(), request.dataDirectory())
                        .orElseThrow(() -> new SetupException("a store in memory cannot be restored")));
    }

    /** None for a database in memory. */
    private static Optional<Path> file(String database, Path dataDirectory) {
        String place = database.substring(Math.min(database.length(), PREFIX.length()));
        return switch (place) {
            case "" -> Optional.of(dataDirectory.resolve("croniq.db"));
            case ":memory:" -> Optional.empty();
            // People used to database URLs write sqlite://PATH.
            default -> Optional.of(Path.of(place.replaceFirst("^//", "")));
        };
    }
}
