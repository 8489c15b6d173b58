package dev.croniq.store.postgres;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.SetupException;
import dev.croniq.store.sql.Backend;
import dev.croniq.store.sql.Dialect;
import dev.croniq.store.sql.Sharing;
import io.vertx.jdbcclient.JDBCConnectOptions;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.postgresql.Driver;

/** A PostgreSQL database, or one schema in it. */
final class PostgresBackend implements Backend {
    /** Times are in seconds. The URL's own parameters override these. */
    private static final Map<String, String> DRIVER_DEFAULTS = Map.of(
            "ApplicationName", "croniq",
            "connectTimeout", "5",
            "socketTimeout", "35",
            "tcpKeepAlive", "true",
            "targetServerType", "primary",
            "hostRecheckSeconds", "1",
            // The detail of an error quotes rows, which may hold secrets.
            "logServerErrorDetail", "false");

    /** Without the limit on idling, a process that froze in mid-commit would hold the leader's row for ever. */
    private static final List<String> SESSION = List.of(
            "statement_timeout=30s",
            "idle_in_transaction_session_timeout=5s",
            "default_transaction_isolation=read\\ committed",
            "jit=off",
            // Every statement is written for an index. These hold the planner to it while its statistics lag behind.
            "enable_seqscan=off",
            "enable_bitmapscan=off");

    /** The right index depends on how rare the job, state or runner is, so each read is planned for its values. */
    private static final List<String> READING = List.of("plan_cache_mode=force_custom_plan");

    /** Writes go by key. They are planned once, perhaps while the tables are empty, so only lookups may be chosen. */
    private static final List<String> WRITING =
            List.of("plan_cache_mode=force_generic_plan", "enable_hashjoin=off", "enable_mergejoin=off");

    /** The limit on idling misses a process that froze halfway through sending a statement. */
    private static final String EVICT_FROZEN = """
            SELECT count(pg_terminate_backend(pid)) FROM pg_locks JOIN pg_stat_activity USING (pid)
            WHERE relation IN ('leader'::regclass, 'commit_log'::regclass) AND mode = 'RowExclusiveLock'
            AND datname = current_database() AND usename = session_user AND xact_start < now() - interval '5s'""";

    private static final Sharing SHARING = new Sharing(
            "(extract(epoch FROM statement_timestamp()) * 1000)::int8",
            "pg_backend_pid()",
            "EXISTS (SELECT FROM pg_stat_get_activity(session))",
            // A report is worth nothing after a crash, and must not wait for a slow disk or replica.
            "SET synchronous_commit = off",
            List.of(EVICT_FROZEN, "SET LOCAL lock_timeout = '1s'"));

    private final PostgresUrl url;

    /** The server's own setting, unless that is "off", which confirms a commit before it is on disk. */
    private volatile String synchronousCommit = "on";

    private PostgresBackend(PostgresUrl url) {
        this.url = url;
    }

    /** Checks the connection, and creates the schema if the URL names one that is missing. */
    static PostgresBackend connect(PostgresUrl url) {
        PostgresBackend backend = new PostgresBackend(url);
        Properties credentials = new Properties();
        credentials.setProperty("user", url.user());
        if (url.password() != null) {
            credentials.setProperty("password", url.password());
        }
        // Using the driver's class also registers it, which a plugin's class loader does not do unasked.
        try (Connection connection =
                requireNonNull(new Driver().connect(backend.readers().getJdbcUrl(), credentials))) {
            backend.prepare(connection);
            return backend;
        } catch (SQLException e) {
            throw backend.explain(e);
        }
    }

    @Override
    public Dialect dialect() {
        return new PostgresDialect();
    }

    @Override
    public JDBCConnectOptions readers() {
        return options(READING);
    }

    @Override
    public JDBCConnectOptions writers() {
        return options(Stream.concat(WRITING.stream(), Stream.of("synchronous_commit=" + synchronousCommit))
                .toList());
    }

    @Override
    public boolean hasOneWriter() {
        return false;
    }

    @Override
    public SetupException explain(Throwable failure) {
        String message =
                String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
        String reason = switch (failure instanceof SQLException e ? String.valueOf(e.getSQLState()) : "") {
            case "28P01" -> "the user or the password is wrong";
            case "3D000" -> "the database does not exist; create it first, with createdb";
            case "42501", "3F000" ->
                message + "; grant the user CREATE on the schema, or name one of its own with ?schema=NAME";
            default -> failure.getCause() instanceof UnknownHostException ? "the host is unknown" : message;
        };
        return new SetupException("cannot open the database %s: %s".formatted(url, reason), failure);
    }

    @Override
    public Optional<Sharing> sharing() {
        return Optional.of(SHARING);
    }

    @Override
    public void prepareTransfer(Connection connection) throws SQLException {
        connection.setNetworkTimeout(Runnable::run, 0);
        connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        try (Statement statement = connection.createStatement()) {
            statement.execute(
                    "SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0; SET enable_seqscan = on");
        }
    }

    @Override
    public void backup(Path target) {
        throw new SetupException("Croniq backs up SQLite only; back up %s with pg_dump".formatted(url));
    }

    private void prepare(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute(PostgresDialect.SCHEMA_LOCK);
            try (ResultSet found = statement.executeQuery(
                    "SELECT current_schema(), current_setting('server_encoding'), current_setting('synchronous_commit')")) {
                found.next();
                // In any other, one accent in a job's output would fail a whole commit.
                if (!Set.of("UTF8", "SQL_ASCII").contains(found.getString(2))) {
                    throw new SQLException(
                            "its encoding is " + found.getString(2) + "; create it with createdb --encoding=UTF8");
                }
                if (!found.getString(3).equals("off")) {
                    synchronousCommit = found.getString(3);
                }
                // Only where it is missing: even IF NOT EXISTS needs the right to create schemas.
                if (url.schema() != null && found.getString(1) == null) {
                    statement.execute("CREATE SCHEMA " + quoted(url.schema()));
                }
            }
        }
        connection.commit();
    }

    private JDBCConnectOptions options(List<String> forRole) {
        Map<String, String> settings = new TreeMap<>(DRIVER_DEFAULTS);
        settings.putAll(url.settings());
        String session = Stream.concat(SESSION.stream(), forRole.stream())
                .map(setting -> "-c " + setting)
                .collect(Collectors.joining(" "));
        settings.merge("options", session, (theirs, ours) -> ours + " " + theirs);
        if (url.schema() != null) {
            settings.put("currentSchema", quoted(url.schema()));
        }
        JDBCConnectOptions options =
                new JDBCConnectOptions().setJdbcUrl(url.jdbc(settings)).setUser(url.user());
        return url.password() == null ? options : options.setPassword(url.password());
    }

    private static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
