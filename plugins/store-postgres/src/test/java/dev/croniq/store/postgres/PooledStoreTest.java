package dev.croniq.store.postgres;

import dev.croniq.plugin.store.Store;
import dev.croniq.store.contract.SharedStoreContract;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;

/** The contract again, behind PgBouncer in transaction mode, with all tests' schemas sharing its sessions. */
@Tag("long")
class PooledStoreTest extends SharedStoreContract {
    private static final PostgresServer SERVER = PostgresServer.launch();
    private static final PgBouncer POOLER = PgBouncer.before(SERVER);

    private final String url = POOLER.url(SERVER.url("postgres")) + "?schema=Test%20" + UUID.randomUUID();

    @AfterAll
    static void removeServers() {
        POOLER.close();
        SERVER.close();
    }

    @Override
    protected Future<Store> open(Vertx vertx, Path directory) {
        return new PostgresStoreProvider().open(vertx, url, directory);
    }
}
