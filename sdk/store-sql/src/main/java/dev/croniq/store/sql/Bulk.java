package dev.croniq.store.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/**
 * One kind of write that a commit makes for many rows at once. The dialect knows the fastest way to send them.
 *
 * @param onConflict for an insert, the assignments to make where the key is taken; if empty, that is an error
 */
public record Bulk(Verb verb, String table, List<Column> keys, List<Column> values, String onConflict) {
    public enum Verb {
        INSERT,
        UPDATE,
        DELETE
    }

    public enum Type {
        ID,
        NUMBER,
        TEXT,
        BYTES
    }

    public record Column(String name, Type type) {
        static Column id(String name) {
            return new Column(name, Type.ID);
        }

        static Column number(String name) {
            return new Column(name, Type.NUMBER);
        }

        static Column text(String name) {
            return new Column(name, Type.TEXT);
        }
    }

    static Bulk upsert(String table, List<Column> keys, List<Column> values) {
        String replace = values.stream()
                .map(column -> column.name() + " = excluded." + column.name())
                .collect(joining(", "));
        return new Bulk(Verb.INSERT, table, keys, values, replace);
    }

    static Bulk delete(String table, Column... keys) {
        return new Bulk(Verb.DELETE, table, List.of(keys), List.of(), "");
    }

    public List<Column> columns() {
        return Stream.concat(keys.stream(), values.stream()).toList();
    }

    /** The whole insert, given the {@code VALUES} or {@code SELECT} that yields its rows. */
    public String insertFrom(String source) {
        String insert = "INSERT INTO %s (%s) %s".formatted(table, names(columns()), source);
        return onConflict.isEmpty()
                ? insert
                : "%s ON CONFLICT (%s) DO UPDATE SET %s".formatted(insert, names(keys), onConflict);
    }

    public static String names(List<Column> columns) {
        return columns.stream().map(Column::name).collect(joining(", "));
    }
}
