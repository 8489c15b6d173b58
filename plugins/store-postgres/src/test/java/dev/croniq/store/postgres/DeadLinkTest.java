package dev.croniq.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.Store;
import dev.croniq.store.contract.StoreFixture;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Through the cables every time limit is off, so that only the watchdog can end a wait. */
class DeadLinkTest extends StoreFixture {
    private static final PostgresServer SERVER = PostgresServer.launch();
    private static final PgBouncer POOLER = PgBouncer.before(SERVER);
    private static final Cable DIRECT = new Cable(SERVER.port());
    private static final Cable POOLED = new Cable(POOLER.port());
    private static final String NO_LIMITS =
            "?socketTimeout=0&options=-cstatement_timeout%3D0%20-cidle_in_transaction_session_timeout%3D0";

    private final String database = SERVER.newDatabase();

    @AfterAll
    static void removeServers() throws IOException {
        DIRECT.close();
        POOLED.close();
        POOLER.close();
        SERVER.close();
    }

    @Override
    protected Future<Store> open(Vertx vertx, Path directory) {
        return new PostgresStoreProvider().open(vertx, through(DIRECT), directory);
    }

    private String through(Cable cable) {
        return database.replace(":" + SERVER.port() + "/", ":" + cable.port() + "/") + NO_LIMITS;
    }

    @Test
    void aReadOutlivesDeadReadersAndADeadApplierAndTheNextCommitNeedsNoNewTerm() {
        await(Future.all(
                Stream.generate(() -> store.documents().list("user")).limit(8).toList()));
        create(queued("a", NOW));
        all();
        create(queued("b", NOW));
        DIRECT.forget();

        assertThat(all()).extracting(Execution::jobKey).containsExactlyInAnyOrder("a", "b");
        await(term.commit(Batch.EMPTY.withCreated(List.of(queued("c", NOW)))));
        assertThat(all()).hasSize(3);
    }

    @Test
    void aMigrationOutlastsTheLimitsOfOtherStatements() throws SQLException {
        PostgresBackend backend = PostgresBackend.connect(through(DIRECT), Map.of());
        SERVER.sql(database, "CREATE SCHEMA a; CREATE SCHEMA b");
        try (Connection connection = backend.connectWriter();
                Statement holder = connection.createStatement()) {
            holder.execute("BEGIN; " + PostgresDialect.SCHEMA_LOCK);
            String limits = "?socketTimeout=3&options=-cstatement_timeout%3D3s&schema=";
            List<Future<Store>> starts = Stream.of(database + limits + "a", POOLER.url(database) + limits + "b")
                    .map(url -> new PostgresStoreProvider().open(vertx, url, directory))
                    .toList();
            String outlasted = "SELECT count(*) FROM pg_stat_activity"
                    + " WHERE wait_event = 'advisory' AND query_start < now() - interval '3.5s'";
            while (starts.stream().noneMatch(Future::isComplete)
                    && !SERVER.sql(database, outlasted).equals("2")) {
                holder.execute("SELECT pg_sleep(0.2)");
            }
            holder.execute("COMMIT");
            assertThat(starts).map(this::closedAfterwards).hasSize(2);
        } finally {
            backend.close();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDeadConnectionLosesItsLockWhileALongStatementGoesOn(boolean pooled) throws SQLException {
        Cable cable = pooled ? POOLED : DIRECT;
        PostgresBackend backend = PostgresBackend.connect(through(cable), Map.of());
        try (Connection dead = backend.connectWriter();
                Statement holder = dead.createStatement()) {
            holder.execute("BEGIN");
            holder.execute("UPDATE leader SET term = term + 100");
            cable.forget();

            try (Connection healthy = backend.connectWriter();
                    Statement patient = healthy.createStatement()) {
                // It waits for as long as the watchdog takes over the other one, and then some more.
                Future<Integer> waiting = vertx.executeBlocking(() -> {
                    patient.execute("SELECT pg_sleep(1.5) FROM (SELECT FROM leader FOR UPDATE) AS locked");
                    return patient.executeUpdate("UPDATE leader SET term = term + 1");
                });
                // More than the buffers on the way can take, so that it is a write that waits.
                assertThatThrownBy(() -> holder.execute("SELECT '" + "x".repeat(pooled ? 1 : 16 << 20) + "'"))
                        .isInstanceOf(SQLException.class);
                assertThat(await(waiting)).isOne();
            }
        } finally {
            backend.close();
        }
        assertThat(SERVER.sql(database, "SELECT term FROM leader")).isEqualTo("2");
    }
}
