package dev.croniq.store.sql;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.store.Transfer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes its tables from the migrations and their columns from the database, so that it needs no word of a new one. */
final class SqlTransfer implements Transfer {
    /** Two say who runs on this database, which is not true of a copy. The log was applied before the copy began. */
    private static final Set<String> LOCAL_TABLES = Set.of("leader", "nodes", "commit_log");

    private static final int PAGE_ROWS = 500;

    private final Dialect dialect;
    private final Schema schema;
    private final Connection connection;

    SqlTransfer(Backend backend, Schema schema) throws SQLException {
        this.schema = schema;
        dialect = backend.dialect();
        connection = backend.connectWriter();
        connection.setAutoCommit(false);
        backend.prepareTransfer(connection);
    }

    @Override
    public Map<String, Long> count() {
        Map<String, Long> counts = new LinkedHashMap<>();
        query(Schema.VERSION, rows -> schema.require(rows.next() ? rows.getInt(1) : 0));
        for (String table : Schema.LATEST.tables()) {
            if (LOCAL_TABLES.contains(table)) {
                continue;
            }
            counts.put(table, 0L);
            if (schema.tables().contains(table)) {
                query("SELECT count(*) FROM " + table, rows -> counts.put(table, rows.next() ? rows.getLong(1) : 0));
            }
        }
        return counts;
    }

    @Override
    public void read(String table, Consumer<Page> reader) {
        if (!schema.tables().contains(known(table))) {
            return;
        }
        query("SELECT * FROM " + table, rows -> {
            List<String> columns = columns(rows.getMetaData()).keySet().stream()
                    .map(column -> schema.latestName(table, column))
                    .toList();
            List<@Nullable Object[]> page = new ArrayList<>();
            while (rows.next()) {
                @Nullable Object[] row = new Object[columns.size()];
                for (int column = 0; column < row.length; column++) {
                    row[column] = portable(rows.getObject(column + 1));
                }
                page.add(row);
                if (page.size() == PAGE_ROWS) {
                    reader.accept(new Page(table, columns, page));
                    page = new ArrayList<>();
                }
            }
            if (!page.isEmpty()) {
                reader.accept(new Page(table, columns, page));
            }
        });
    }

    @Override
    public void write(Page page) {
        query("SELECT * FROM " + known(page.table()) + " LIMIT 0", none -> {
            Map<String, Bulk.Type> types = columns(none.getMetaData());
            List<Bulk.Column> columns = page.columns().stream()
                    .map(name -> new Bulk.Column(name, requireNonNull(types.get(name), name)))
                    .toList();
            Bulk insert = new Bulk(Bulk.Verb.INSERT, page.table(), List.of(), columns, "");
            try (PreparedStatement statement = connection.prepareStatement(dialect.sql(insert))) {
                dialect.execute(
                        statement,
                        insert,
                        page.rows().stream().map(row -> local(row, columns)).toList());
            }
        });
    }

    @Override
    public void commit() {
        try {
            connection.commit();
        } catch (SQLException e) {
            throw failed(e);
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw failed(e);
        }
    }

    private interface RowsReader {
        void read(ResultSet rows) throws SQLException;
    }

    private void query(String sql, RowsReader reader) {
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(PAGE_ROWS);
            try (ResultSet rows = statement.executeQuery(sql)) {
                reader.read(rows);
            }
        } catch (SQLException e) {
            throw failed(e);
        }
    }

    private static String known(String table) {
        if (!Schema.LATEST.tables().contains(table)) {
            throw new IllegalArgumentException("this store has no table " + table);
        }
        return table;
    }

    private static Map<String, Bulk.Type> columns(ResultSetMetaData table) throws SQLException {
        Map<String, Bulk.Type> columns = new LinkedHashMap<>();
        for (int column = 1; column <= table.getColumnCount(); column++) {
            String type = table.getColumnTypeName(column).toLowerCase(Locale.ROOT);
            columns.put(
                    table.getColumnName(column),
                    switch (type) {
                        case "uuid" -> Bulk.Type.ID;
                        case "bytea", "blob" -> Bulk.Type.BYTES;
                        case "text" -> Bulk.Type.TEXT;
                        case "int4", "int8", "integer", "bigint" -> Bulk.Type.NUMBER;
                        default ->
                            throw new IllegalStateException("a column of the type " + type + " cannot be copied");
                    });
        }
        return columns;
    }

    private static @Nullable Object portable(@Nullable Object value) {
        if (value instanceof UUID id) {
            return Ids.toBytes(id);
        }
        return value instanceof Integer small ? Long.valueOf(small) : value;
    }

    private @Nullable Object[] local(@Nullable Object[] portable, List<Bulk.Column> columns) {
        @Nullable Object[] row = portable.clone();
        for (int column = 0; column < row.length; column++) {
            if (columns.get(column).type() == Bulk.Type.ID && row[column] instanceof byte[] bytes) {
                row[column] = dialect.id(Ids.fromBytes(bytes));
            }
        }
        return row;
    }

    private static SetupException failed(SQLException cause) {
        return new SetupException("the copy failed: " + cause.getMessage(), cause);
    }
}
