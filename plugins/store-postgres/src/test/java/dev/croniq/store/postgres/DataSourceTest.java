package dev.croniq.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.croniq.plugin.store.Store;
import dev.croniq.plugin.store.StoreRequest;
import io.vertx.core.Vertx;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

class DataSourceTest {
    private static final PostgresServer SERVER = PostgresServer.launch();
    private static final Vertx VERTX = Vertx.vertx();

    private final String url = SERVER.newDatabase();
    private final String jdbc =
            "jdbc:postgresql://127.0.0.1:" + SERVER.port() + URI.create(url).getPath();

    @AfterAll
    static void stop() {
        VERTX.close().await();
        SERVER.close();
    }

    @Test
    void aHikariPoolKeepsAllItsConnectionsAndTheApplicationItsSchema() {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(jdbc + "?loginTimeout=9");
            pool.setUsername(PostgresServer.USER);
            pool.setPassword(PostgresServer.PASSWORD);
            pool.setMaximumPoolSize(1);

            Store store = open(pool);

            assertThat(store.documents().list("job").await()).isEmpty();
            assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
            assertThat(SERVER.sql(url, "SELECT DISTINCT schemaname FROM pg_stat_user_tables"))
                    .isEqualTo("jobs");
            store.close().await();
        }
    }

    @Test
    void borrowedConnectionsGoBackAsTheyCame() throws SQLException {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(plain(PostgresServer.PASSWORD));
            pool.setAutoCommit(false);
            pool.setIsolateInternalQueries(true);
            pool.setConnectionInitSql("SET statement_timeout = '77s'; SET search_path = shop, public");
            pool.setMaximumPoolSize(6);

            Store store = open(pool);
            assertThat(store.documents().list("job").await()).isEmpty();
            assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isPositive();
            store.close().await();

            for (int taken = 0; taken < 6; taken++) {
                Connection connection = pool.getConnection();
                assertThat(connection.getAutoCommit()).isFalse();
                assertThat(connection.getNetworkTimeout()).isZero();
                try (Statement statement = connection.createStatement();
                        ResultSet session = statement.executeQuery("""
                                SELECT concat_ws('|', current_setting('statement_timeout'), current_setting('search_path'),
                                    current_setting('enable_seqscan'), (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'))""")) {
                    session.next();
                    assertThat(session.getString(1)).isEqualTo("77s|shop, public|on|0");
                }
            }
        }
    }

    @Test
    void aDataSourceThatCannotConnectSaysWhy() {
        assertThatThrownBy(() -> open(plain("wrong")))
                .hasMessageContainingAll("cannot connect through the data source", "password authentication failed");
    }

    @Test
    void noSchemaIsCreatedThatWouldHideTheApplicationsTables() {
        assertThatThrownBy(() -> open(plain(PostgresServer.PASSWORD), PostgresServer.USER))
                .hasMessageContaining("has the name of the application's database user");
    }

    private DataSource plain(String password) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(jdbc);
        source.setUser(PostgresServer.USER);
        source.setPassword(password);
        return source;
    }

    private static Store open(DataSource source) {
        return open(source, "jobs");
    }

    private static Store open(DataSource source, String schema) {
        var request = new StoreRequest(
                "postgres://?schema=" + schema, Path.of(""), Map.of(), StoreRequest.Purpose.SERVE, source);
        return new PostgresStoreProvider().open(VERTX, request).await();
    }
}
