package dev.croniq.store.postgres;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.core.BaseConnection;

/** Opens connections, directly or through a pooler, and has them watched. */
final class Connector {
    /** A condition: this statement has come through a pooler. */
    static final String POOLED = "current_setting('croniq.pooled', true) = 'on'";

    /** Times are in seconds. The URL's own parameters override these. */
    private static final Map<String, String> DRIVER_DEFAULTS = Map.of(
            "ApplicationName", "croniq",
            // Lets the driver send that name as it signs in, where it would otherwise set it on a session.
            "assumeMinServerVersion", "12",
            "connectTimeout", "5",
            "socketTimeout", "35",
            "tcpKeepAlive", "true",
            "targetServerType", "primary",
            "hostRecheckSeconds", "1",
            // The detail of an error quotes rows, which may hold secrets.
            "logServerErrorDetail", "false");

    private static final int PROBE_SECONDS = 2;

    /** In {@code options}, a backslash keeps a space from ending a value. */
    private static final Pattern OPTION = Pattern.compile("(?<!\\S)(?:-c\\s*+|--)([\\w.-]++)=((?:\\\\.|[^\\s\\\\])*+)");

    /** A way to the database. */
    interface Dial {
        Connection open(Wire wire, Properties driver) throws SQLException;
    }

    private final PostgresUrl url;
    private final Dial dial;
    private final Properties driver = new Properties();

    /** What the URL's {@code options} set. A pooler would refuse them at the start, so they are set with ours. */
    private final Map<String, String> usersSettings = new LinkedHashMap<>();

    private final Watchdog watchdog;

    Connector(PostgresUrl url, PostgresTls tls) {
        this.url = url;
        dial = (wire, properties) -> open(tls, wire, properties);
        driver.putAll(DRIVER_DEFAULTS);
        // The driver would sign in on another thread for this, out of reach of the hooks.
        Optional.ofNullable(url.settings().get("loginTimeout")).ifPresent(time -> driver.put("connectTimeout", time));
        driver.putAll(url.settings());
        driver.put("loginTimeout", "0");
        driver.put("sslmode", tls.mode());
        driver.put("user", url.user());
        Optional.ofNullable(url.password()).ifPresent(password -> driver.put("password", password));
        if ("0".equals(url.settings().get("keepalives"))) {
            driver.put("tcpKeepAlive", "false");
        }
        takeOptions();
        watchdog = new Watchdog(this::probe);
    }

    Connector(ApplicationDatabase database) {
        url = database.url();
        dial = database.dial();
        driver.putAll(DRIVER_DEFAULTS);
        watchdog = new Watchdog(this::probe);
    }

    /** The settings in the URL override the first ones, and the last ones override those. */
    Connection connect(Map<String, String> first, Map<String, String> last) throws SQLException {
        Wire wire = new Wire(url);
        BaseConnection connection = signIn(wire, seconds("connectTimeout"));
        try {
            connection.setNetworkTimeout(Runnable::run, 1000 * seconds("socketTimeout"));
            wire.carries(connection);
            watchdog.watch(wire);
            Map<String, String> settings = new LinkedHashMap<>(first);
            settings.putAll(usersSettings);
            settings.putAll(last);
            return setUp(connection, settings, wire.tag);
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    void close() {
        watchdog.close();
    }

    /** A pooler makes up the process number that it gives its clients, which is how it shows. */
    private static Connection setUp(BaseConnection connection, Map<String, String> settings, long tag)
            throws SQLException {
        int threshold = connection.getPrepareThreshold();
        connection.setPrepareThreshold(0);
        try (Statement statement = connection.createStatement();
                ResultSet found =
                        statement.executeQuery("SELECT pg_backend_pid(), current_setting('synchronous_commit')")) {
            found.next();
            boolean pooled = found.getInt(1) != connection.getBackendPID();
            // The server's own choice stands, unless it confirms a commit before that is on disk.
            String durability = settings.getOrDefault("synchronous_commit", found.getString(2));
            settings.put("synchronous_commit", durability.matches("(?i)off|false|no|0") ? "on" : durability);
            if (pooled) {
                settings.put("croniq.pooled", "on");
            }
            List<String> calls = new ArrayList<>();
            calls.add((pooled ? "pg_advisory_xact_lock(" : "pg_advisory_lock(") + tag + ")");
            if (pooled) {
                // Back to the user's default: pg_dump and pg_restore leave an empty one in the pooler's session.
                calls.add("set_config('search_path', NULL, true)");
            }
            for (var setting : settings.entrySet()) {
                calls.add("set_config('%s', '%s', %s)"
                        .formatted(setting.getKey(), connection.escapeLiteral(setting.getValue()), pooled));
            }
            String sql = "SELECT " + String.join(", ", calls);
            if (pooled) {
                return Pooled.over(connection, sql);
            }
            statement.execute(sql);
            connection.setPrepareThreshold(threshold);
            return connection;
        }
    }

    private Connection probe() throws SQLException {
        BaseConnection connection = signIn(new Wire(url), PROBE_SECONDS);
        connection.setPrepareThreshold(0);
        return connection;
    }

    /** @param patience in seconds, for each answer */
    private BaseConnection signIn(Wire wire, int patience) throws SQLException {
        Properties properties = new Properties();
        properties.putAll(driver);
        properties.put("socketTimeout", String.valueOf(patience));
        return dial.open(wire, properties).unwrap(BaseConnection.class);
    }

    private Connection open(PostgresTls tls, Wire wire, Properties properties) throws SQLException {
        try {
            return DriverHooks.connect(url.jdbc(), properties, wire, tls.authorities());
        } catch (SQLException e) {
            throw tls.explain(e)
                    .or(() -> explain(e))
                    .map(reason -> new SQLException(reason, e.getSQLState(), e))
                    .orElse(e);
        }
    }

    private static Optional<String> explain(SQLException failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure.getCause() instanceof UnknownHostException) {
            return Optional.of("the host is unknown");
        }
        if (failure.getCause() instanceof IOException cause && message.equals("The connection attempt failed.")) {
            return Optional.of(
                    "the connection failed: " + requireNonNullElse(cause.getMessage(), "the other side closed it"));
        }
        if (message.contains("no password was provided")) {
            return Optional.of("it asks for a password; give one in the URL, in PGPASSWORD or in ~/.pgpass");
        }
        return Optional.empty();
    }

    private void takeOptions() {
        Matcher options = OPTION.matcher(driver.getProperty("options", ""));
        options.results()
                .forEach(option -> usersSettings.put(
                        option.group(1).replace('-', '_').toLowerCase(Locale.ROOT),
                        option.group(2).replaceAll("\\\\(.)", "$1")));
        String rest = options.replaceAll("").strip();
        driver.compute("options", (name, all) -> rest.isEmpty() ? null : rest);
    }

    private int seconds(String property) {
        return Integer.parseInt(driver.getProperty(property));
    }
}
