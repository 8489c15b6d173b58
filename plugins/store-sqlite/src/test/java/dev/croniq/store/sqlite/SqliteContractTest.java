package dev.croniq.store.sqlite;

import dev.croniq.plugin.store.Store;
import dev.croniq.store.contract.StoreContract;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.file.Path;

class SqliteContractTest extends StoreContract {
    @Override
    protected Future<Store> open(Vertx vertx, Path directory) {
        return new SqliteStoreProvider().open(vertx, "sqlite", directory);
    }
}
