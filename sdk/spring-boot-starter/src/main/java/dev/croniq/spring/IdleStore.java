package dev.croniq.spring;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import javax.sql.DataSource;

/**
 * Croniq's tables in the application's database, on which no scheduler works, as after a move to a server.
 *
 * @param hasWork whether runs there have not ended, be they parked, due or cut off, or commits are yet to be applied
 */
record IdleStore(boolean hasWork) {
    /** One that {@code copy-store} has shut takes no calls, and its runs have moved. */
    private static final String LOOK = """
            SELECT EXISTS (SELECT FROM %1$s.executions WHERE state < 2) OR EXISTS (SELECT FROM %1$s.croniq_inbox)
                    OR EXISTS (SELECT FROM %1$s.commit_log),
                EXISTS (SELECT FROM pg_constraint WHERE conrelid = ?::regclass AND conname LIKE 'this_croniq_store_is%%')
            WHERE NOT EXISTS (SELECT FROM %1$s.nodes WHERE seen_at > extract(epoch FROM clock_timestamp()) * 1000 - 10000)""";

    private static final String READABLE =
            "SELECT FROM pg_tables WHERE schemaname = ? AND tablename = 'croniq_inbox' AND tableowner = current_user";

    /** Tables that another user owns are a server's, and not the application's to read. */
    static Optional<IdleStore> in(DataSource database, String schema) {
        try (Connection connection = database.getConnection()) {
            return connection.getMetaData().getDatabaseProductName().equals("PostgreSQL") && owns(connection, schema)
                    ? look(connection, '"' + schema.replace("\"", "\"\"") + '"')
                    : Optional.empty();
        } catch (SQLException away) {
            // A runner needs no database, so this must not stop its start.
            return Optional.empty();
        }
    }

    private static boolean owns(Connection connection, String schema) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(READABLE)) {
            statement.setString(1, schema);
            try (ResultSet rows = statement.executeQuery()) {
                return rows.next();
            }
        }
    }

    private static Optional<IdleStore> look(Connection connection, String schema) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(LOOK.formatted(schema))) {
            statement.setString(1, schema + ".croniq_inbox");
            try (ResultSet row = statement.executeQuery()) {
                return row.next()
                        ? Optional.of(new IdleStore(row.getBoolean(1) && !row.getBoolean(2)))
                        : Optional.empty();
            }
        }
    }
}
