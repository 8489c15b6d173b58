package dev.croniq.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.store.Membership;
import dev.croniq.plugin.store.Store;
import dev.croniq.store.contract.StoreFixture;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** What is particular to PgBouncer in transaction mode. */
class PoolerTest extends StoreFixture {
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

    @Test
    void settingsHoldInEveryTransactionAndStayInNoSession() throws SQLException {
        String direct = SERVER.newDatabase();
        String name = PostgresUrl.parse(direct, Map.of()).database();
        SERVER.sql(direct, "ALTER DATABASE " + name + " SET default_transaction_isolation = serializable");
        String shown = "SELECT concat_ws(' ', current_setting('statement_timeout'), current_setting('work_mem'),"
                + " current_setting('synchronous_commit'), current_setting('transaction_isolation'), current_schema())";
        PostgresBackend backend =
                PostgresBackend.connect(POOLER.url(direct) + "?schema=own&options=-c%20work_mem%3D7MB", Map.of());
        try (Connection connection = backend.connectWriter();
                Statement statement = connection.createStatement()) {
            assertThat(text(statement, shown)).isEqualTo("30s 7MB on read committed own");
            statement.execute(backend.sharing().orElseThrow().beforeReports());
            assertThatThrownBy(() -> statement.execute("SELECT 1 / 0")).hasMessageContaining("division by zero");
            assertThat(text(statement, shown)).isEqualTo("30s 7MB off read committed own");

            connection.setAutoCommit(false);
            backend.prepareTransfer(connection);
            assertThat(text(statement, shown)).isEqualTo("0 7MB off repeatable read own");
            connection.commit();
        } finally {
            backend.close();
        }
        assertThat(SERVER.sql(direct, "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"))
                .as("the pooler's one session, and this one")
                .isEqualTo("2");
        assertThat(SERVER.sql(POOLER.url(direct), shown)).isEqualTo("0 4MB on serializable public");
    }

    @Test
    void aSearchPathThatAnotherProgramLeftInASessionDoesNotHideTheStore() throws SQLException {
        String pooled = POOLER.url(SERVER.newDatabase());
        SERVER.sql(pooled, "SELECT set_config('search_path', '', false)");
        PostgresBackend backend = PostgresBackend.connect(pooled, Map.of());
        try (Connection connection = backend.connectReader();
                Statement statement = connection.createStatement()) {
            assertThat(text(statement, "SELECT current_schema()")).isEqualTo("public");
        } finally {
            backend.close();
        }
    }

    @Test
    void aNodeStaysConnectedWhenThePoolerDropsASession() {
        Membership nodes = store.membership().orElseThrow();
        await(nodes.report("a", "{}"));
        String direct = SERVER.url("postgres");
        SERVER.sql(
                direct,
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'postgres' AND state = 'idle'");
        assertThat(await(openAnother().membership().orElseThrow().roll()).members())
                .singleElement()
                .returns(true, Membership.Member::connected);
    }

    private static String text(Statement statement, String sql) throws SQLException {
        try (ResultSet rows = statement.executeQuery(sql)) {
            rows.next();
            return rows.getString(1);
        }
    }
}
