package dev.croniq.store.postgres;

import dev.croniq.plugin.store.Store;
import dev.croniq.plugin.store.StoreProvider;
import dev.croniq.plugin.store.StoreRequest;
import dev.croniq.store.sql.SqlStore;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.Map;
import org.pf4j.Extension;

/** Serves {@code postgres://user:password@host:port/database?sslmode=…}, and the same with {@code postgresql://}. */
@Extension
public final class PostgresStoreProvider implements StoreProvider {
    @Override
    public boolean accepts(String database) {
        return PostgresUrl.SCHEME.matcher(database).lookingAt();
    }

    @Override
    public Future<Store> open(Vertx vertx, String database, Path dataDirectory) {
        return open(vertx, new StoreRequest(database, dataDirectory, Map.of()));
    }

    @Override
    public Future<Store> open(Vertx vertx, StoreRequest request) {
        return vertx.executeBlocking(() -> PostgresBackend.connect(request), false)
                .compose(backend -> SqlStore.open(vertx, backend, request.purpose()));
    }
}
