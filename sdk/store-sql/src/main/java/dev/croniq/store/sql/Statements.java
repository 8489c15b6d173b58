package dev.croniq.store.sql;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on a JDBC connection that writes, which it opens when it needs one. It blocks. The Vert.x client changes
 * threads twice for each statement and prepares it anew, which commits cannot afford.
 */
final class Statements {
    /** Bounds what the driver holds at once. */
    private static final int ROWS_PER_CALL = 5_000;

    interface Source {
        Connection connect() throws SQLException;
    }

    interface Task<T> {
        T run(Statements on) throws SQLException, IOException;
    }

    interface Mapper<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Source source;
    private final Dialect dialect;
    private final Supplier<Schema> schema;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();
    private final IdentityHashMap<Bulk, String> texts = new IdentityHashMap<>();
    private @Nullable Connection connection;

    /** @param schema whose names the statements take */
    Statements(Source source, Dialect dialect, Supplier<Schema> schema) {
        this.source = source;
        this.dialect = dialect;
        this.schema = schema;
    }

    Connection connection() throws SQLException {
        if (connection == null) {
            connection = source.connect();
        }
        return connection;
    }

    /** Only between tasks: within one, a new connection would be outside its transaction. */
    void forgetIfClosed() throws SQLException {
        if (connection != null && connection.isClosed()) {
            disconnect();
        }
    }

    /** Rolls back whatever is open. Answers whether the connection closed cleanly. */
    boolean disconnect() {
        prepared.clear();
        try (Connection old = connection) {
            connection = null;
            return old != null;
        } catch (SQLException gone) {
            return false;
        }
    }

    <T> T transaction(Task<T> work) throws SQLException, IOException {
        boolean wasIdle = connection != null;
        try {
            kept(dialect.begin()).execute();
        } catch (SQLException e) {
            if (!wasIdle) {
                throw e;
            }
            // The connection may have died meanwhile. Nothing is written yet, so a second try is safe.
            disconnect();
            kept(dialect.begin()).execute();
        }
        T result = work.run(this);
        kept("COMMIT").execute();
        return result;
    }

    /** Comes first in every transaction that writes. A migration then waits for its end. */
    Statements checkSchema() throws SQLException {
        schema.get().require(list(Sql.of(Schema.VERSION), row -> row.getInt(1)).get(0));
        return this;
    }

    /** For a statement whose text never varies. It stays prepared until the connection closes. */
    PreparedStatement kept(String sql) throws SQLException {
        PreparedStatement statement = prepared.get(sql);
        if (statement == null) {
            statement = prepare(sql);
            prepared.put(sql, statement);
        }
        return statement;
    }

    /** The statement is {@link #kept}. */
    <T> List<T> list(Sql sql, Mapper<T> mapper) throws SQLException {
        List<T> found = new ArrayList<>();
        try (ResultSet rows = bind(kept(sql.text()), sql.arguments().toArray()).executeQuery()) {
            while (rows.next()) {
                found.add(mapper.read(rows));
            }
        }
        return found;
    }

    /** Runs any statement once, and answers how many rows changed. */
    int run(Sql sql) throws SQLException {
        try (PreparedStatement statement = prepare(sql.text())) {
            return bind(statement, sql.arguments().toArray()).execute() ? 0 : statement.getUpdateCount();
        }
    }

    int[] runForEach(String sql, List<@Nullable Object[]> rows) throws SQLException {
        PreparedStatement statement = kept(sql);
        for (@Nullable Object[] row : rows) {
            bind(statement, row).addBatch();
        }
        return statement.executeBatch();
    }

    /** Values past the statement's columns are left out. */
    void write(Bulk latest, Collection<@Nullable Object[]> rows) throws SQLException {
        Bulk bulk = schema.get().adapt(latest);
        int columns = bulk.keys().size() + bulk.values().size();
        for (List<@Nullable Object[]> some : Sql.chunks(new ArrayList<>(rows), ROWS_PER_CALL)) {
            dialect.execute(
                    kept(texts.computeIfAbsent(bulk, dialect::sql)),
                    bulk,
                    some.stream()
                            .map(row -> Values.encode(dialect, row, columns))
                            .toList());
        }
    }

    private PreparedStatement prepare(String sql) throws SQLException {
        return connection().prepareStatement(schema.get().adapt(sql));
    }

    private PreparedStatement bind(PreparedStatement statement, @Nullable Object[] values) throws SQLException {
        for (int at = 0; at < values.length; at++) {
            statement.setObject(at + 1, Values.encode(dialect, values[at]));
        }
        return statement;
    }
}
