package dev.croniq.store.postgres;

import com.zaxxer.hikari.HikariDataSource;
import dev.croniq.plugin.SetupException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The database behind an application's data source. A node keeps its connections for as long as it runs, and would leave
 * little of a pool of ten. So it connects as the pool does, beside it, where the pool can tell how.
 *
 * @param url where it is, for messages
 */
record ApplicationDatabase(PostgresUrl url, Connector.Dial dial) {
    private static final Logger LOG = LoggerFactory.getLogger(ApplicationDatabase.class);

    static ApplicationDatabase behind(DataSource source, @Nullable String schema) {
        try (Connection connection = source.getConnection()) {
            if (!connection.isWrapperFor(PGConnection.class)) {
                throw new SetupException(
                        "the data source leads to %s, and Croniq can use only one for PostgreSQL; name a data directory or another database instead"
                                .formatted(connection.getMetaData().getDatabaseProductName()));
            }
            refuseToCapture(connection, schema);
            PostgresUrl url = describe(((Connection) connection.unwrap(PGConnection.class)).getMetaData(), schema);
            Optional<Connector.Dial> beside = hasHikari() ? Hikari.beside(source, url) : Optional.empty();
            return new ApplicationDatabase(url, beside.orElse((wire, defaults) -> Borrowed.from(source)));
        } catch (SQLException e) {
            throw new SetupException("cannot connect through the data source: " + e.getMessage(), e);
        }
    }

    /** PostgreSQL looks first in the schema that has the user's name, as soon as there is one. */
    private static void refuseToCapture(Connection connection, @Nullable String schema) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("""
                SELECT WHERE current_user = ? AND current_setting('search_path') LIKE '%$user%'
                AND NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = current_user)""")) {
            statement.setString(1, schema);
            try (ResultSet captures = statement.executeQuery()) {
                if (captures.next()) {
                    throw new SetupException(
                            "the schema '%s' has the name of the application's database user, so the application's own new tables would go there too; give Croniq another, by croniq.schema or dataSource(source, schema)"
                                    .formatted(schema));
                }
            }
        }
    }

    private static PostgresUrl describe(DatabaseMetaData about, @Nullable String schema) throws SQLException {
        Properties parts = Objects.requireNonNull(Driver.parseURL(about.getURL(), null));
        var host = new PostgresUrl.Host(
                parts.getProperty("PGHOST").split(",", -1)[0],
                Integer.parseInt(parts.getProperty("PGPORT").split(",", -1)[0]));
        return new PostgresUrl(
                List.of(host), parts.getProperty("PGDBNAME"), about.getUserName(), null, schema, Map.of());
    }

    private static boolean hasHikari() {
        return ApplicationDatabase.class.getResource("/com/zaxxer/hikari/HikariDataSource.class") != null;
    }

    /** A class of its own, which loads only where HikariCP is. */
    private record Hikari(HikariDataSource pool) implements Connector.Dial {
        static Optional<Connector.Dial> beside(DataSource source, PostgresUrl url) throws SQLException {
            if (!source.isWrapperFor(HikariDataSource.class)) {
                return Optional.empty();
            }
            HikariDataSource pool = source.unwrap(HikariDataSource.class);
            if (pool.getDataSource() != null
                    || pool.getDataSourceClassName() != null
                    || !String.valueOf(pool.getJdbcUrl()).startsWith("jdbc:postgresql:")) {
                return Optional.empty();
            }
            Hikari hikari = new Hikari(pool);
            try {
                hikari.open(new Wire(url), new Properties()).close();
                return Optional.of(hikari);
            } catch (SQLException e) {
                // As when the pool gets its credentials from a provider.
                LOG.warn(
                        "Croniq takes its connections out of the pool, since the pool's settings alone do not connect: {}",
                        e.getMessage());
                return Optional.empty();
            }
        }

        /** Asks the pool each time, since its password may be rotated. */
        @Override
        public Connection open(Wire wire, Properties defaults) throws SQLException {
            Properties properties = new Properties();
            properties.putAll(defaults);
            pool.getDataSourceProperties().forEach((name, value) -> properties.put(name.toString(), value.toString()));
            Optional.ofNullable(pool.getUsername()).ifPresent(user -> properties.put("user", user));
            Optional.ofNullable(pool.getPassword()).ifPresent(password -> properties.put("password", password));
            // The driver would sign in on another thread for this, out of reach of the hooks.
            properties.put("loginTimeout", "0");
            String url = pool.getJdbcUrl().replaceAll("(?<=[?&])loginTimeout=[^&]*", "loginTimeout=0");
            Connection connection = DriverHooks.connect(url, properties, wire, Optional.empty());
            if (pool.getConnectionInitSql() != null) {
                try (Statement statement = connection.createStatement()) {
                    statement.execute(pool.getConnectionInitSql());
                } catch (SQLException e) {
                    connection.close();
                    throw e;
                }
            }
            return connection;
        }
    }
}
