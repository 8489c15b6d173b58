package dev.croniq.store.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The JDBC connection beneath a {@link Session}, with its prepared statements, which close with it. The Vert.x client
 * changes threads twice for each statement and prepares it anew, which commits cannot afford.
 */
final class Statements {
    /** Bounds what the driver holds at once. */
    private static final int ROWS_PER_CALL = 5_000;

    final Connection connection;
    private final Dialect dialect;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();
    private final IdentityHashMap<Bulk, String> texts = new IdentityHashMap<>();
    private Schema schema = Schema.LATEST;

    Statements(Connection connection, Dialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    PreparedStatement prepare(String sql) throws SQLException {
        PreparedStatement statement = prepared.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(schema.adapt(sql));
            prepared.put(sql, statement);
        }
        return statement;
    }

    /** As {@link Database#checkSchema}. The statements that follow take that schema's names. */
    void checkSchema(Schema expected) throws SQLException {
        schema = expected;
        try (ResultSet found = prepare(Schema.VERSION).executeQuery()) {
            expected.require(found.next() ? found.getInt(1) : 0);
        }
    }

    /** Values past the statement's columns are left out. */
    void write(Bulk bulk, Collection<@Nullable Object[]> rows) throws SQLException {
        int columns = bulk.keys().size() + bulk.values().size();
        for (Iterator<@Nullable Object[]> rest = rows.iterator(); rest.hasNext(); ) {
            List<@Nullable Object[]> some = new ArrayList<>();
            while (rest.hasNext() && some.size() < ROWS_PER_CALL) {
                some.add(encoded(rest.next(), columns));
            }
            dialect.execute(prepare(texts.computeIfAbsent(bulk, dialect::sql)), bulk, some);
        }
    }

    private @Nullable Object[] encoded(@Nullable Object[] row, int columns) {
        @Nullable Object[] encoded = new Object[columns];
        for (int column = 0; column < columns; column++) {
            encoded[column] = Values.encode(dialect, row[column]);
        }
        return encoded;
    }
}
