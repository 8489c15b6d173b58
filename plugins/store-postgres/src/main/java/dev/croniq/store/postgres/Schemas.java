package dev.croniq.store.postgres;

import dev.croniq.plugin.SetupException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the one schema that holds the tables. With more on the search path, an application's tables would show. */
final class Schemas {
    private static final Pattern NAME = Pattern.compile("\"((?:[^\"]|\"\")++)\"|[^,\\s][^,]*+");

    private Schemas() {}

    /** @param path one name, or a list as in {@code search_path}, of which the first counts */
    static String choose(Connection connection, String path, String user) throws SQLException {
        // A name may hold a comma or a quote too, and a store that is there must be found.
        if (exists(connection, path)) {
            return path;
        }
        for (Matcher names = NAME.matcher(path); names.find(); ) {
            String name = names.group(1) == null
                    ? names.group().strip()
                    : names.group(1).replace("\"\"", "\"");
            if (!name.equals("$user")) {
                return name;
            }
            if (exists(connection, user)) {
                return user;
            }
        }
        throw new SetupException("the schema in the PostgreSQL URL names none; write ?schema=NAME");
    }

    /** Only where it is missing: even IF NOT EXISTS needs the right to create schemas. */
    static void createIfMissing(Connection connection, String name) throws SQLException {
        if (exists(connection, name)) {
            return;
        }
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute(PostgresDialect.SCHEMA_LOCK);
            if (!exists(connection, name)) {
                statement.execute("CREATE SCHEMA " + quoted(name));
            }
        }
        connection.commit();
    }

    static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private static boolean exists(Connection connection, String name) throws SQLException {
        try (PreparedStatement statement =
                connection.prepareStatement("SELECT FROM pg_namespace WHERE nspname = ?::name")) {
            statement.setString(1, name);
            try (ResultSet found = statement.executeQuery()) {
                return found.next();
            }
        }
    }
}
