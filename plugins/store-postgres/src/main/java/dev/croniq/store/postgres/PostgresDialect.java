package dev.croniq.store.postgres;

import static java.util.stream.Collectors.joining;

import dev.croniq.store.sql.Bulk;
import dev.croniq.store.sql.Dialect;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** Each statement costs a round trip, so a bulk write is one statement, with an array for each column. */
final class PostgresDialect implements Dialect {
    /** "croniq" in ASCII, as the key of an advisory lock. */
    static final String SCHEMA_LOCK = "SELECT pg_advisory_xact_lock(" + 0x63726F6E6971L + ")";

    @Override
    public Map<String, String> schemaWords() {
        return Map.of("id", "UUID", "bytes", "BYTEA", "key", "TEXT COLLATE \"C\"", "clustered", "");
    }

    @Override
    public Optional<String> schemaLock() {
        return Optional.of(SCHEMA_LOCK);
    }

    @Override
    public String begin() {
        return "BEGIN";
    }

    @Override
    public Object id(UUID id) {
        return id;
    }

    @Override
    public boolean needsIndexHints() {
        return false;
    }

    @Override
    public String sql(Bulk bulk) {
        String batch = bulk.columns().stream()
                .map(column -> "?::" + typeName(column.type()) + "[]")
                .collect(joining(", ", "unnest(", ") AS batch (" + Bulk.names(bulk.columns()) + ")"));
        // With a plain "=", a plan made while the table was empty may walk the whole key index for every batch.
        String where = bulk.keys().stream()
                .map(key -> "stored." + key.name() + " = ANY (ARRAY[batch." + key.name() + "])")
                .collect(joining(" AND ", " WHERE ", ""));
        String assignments = bulk.values().stream()
                .map(value -> value.name() + " = batch." + value.name())
                .collect(joining(", "));
        return switch (bulk.verb()) {
            case INSERT -> bulk.insertFrom("SELECT * FROM " + batch);
            case UPDATE -> "UPDATE " + bulk.table() + " AS stored SET " + assignments + " FROM " + batch + where;
            case DELETE -> "DELETE FROM " + bulk.table() + " AS stored USING " + batch + where;
        };
    }

    @Override
    public void execute(PreparedStatement statement, Bulk bulk, List<@Nullable Object[]> rows) throws SQLException {
        PGConnection connection = statement.getConnection().unwrap(PGConnection.class);
        List<Bulk.Column> columns = bulk.columns();
        for (int column = 0; column < columns.size(); column++) {
            Bulk.Type type = columns.get(column).type();
            statement.setArray(
                    column + 1,
                    connection.createArrayOf(
                            type == Bulk.Type.ID ? "text" : typeName(type), array(type, rows, column)));
        }
        statement.executeUpdate();
    }

    /** Of the classes that the driver sends in binary. It has no such form for an array of ids. */
    private static @Nullable Object[] array(Bulk.Type type, List<@Nullable Object[]> rows, int column) {
        @Nullable
        Object[] array = switch (type) {
            case NUMBER -> new Long[rows.size()];
            case ID, TEXT -> new String[rows.size()];
            case BYTES -> new byte[rows.size()][];
        };
        for (int row = 0; row < array.length; row++) {
            Object value = rows.get(row)[column];
            array[row] = value instanceof Integer small
                    ? Long.valueOf(small)
                    : value instanceof UUID id ? id.toString() : value;
        }
        return array;
    }

    private static String typeName(Bulk.Type type) {
        return switch (type) {
            case ID -> "uuid";
            case NUMBER -> "int8";
            case TEXT -> "text";
            case BYTES -> "bytea";
        };
    }
}
