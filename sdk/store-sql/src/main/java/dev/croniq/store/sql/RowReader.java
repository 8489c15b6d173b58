package dev.croniq.store.sql;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.Pages;
import dev.croniq.plugin.store.Unreadable;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's rows so that no row can harm the server: one that cannot be read is set aside, and a page is bounded
 * by its bytes.
 *
 * @param name begins the place of a row that is set aside; the first column ends it
 * @param large the columns that may be a thousand times their usual size
 */
record RowReader<T>(Database database, String name, List<String> columns, Set<String> large, Function<Row, T> mapper) {
    /** The rows stay where they are, so a later read can note the others. */
    private static final int MOST_SET_ASIDE = 20;

    /** Makes the statement from what to select, and how many rows. */
    interface Query {
        Sql of(String columns, int limit);
    }

    /** @param value none for a row that is unreadable, or was held back for its size */
    private record Read<T>(
            long bytes, @Nullable T value, @Nullable Supplier<Future<Void>> setAside) {}

    RowReader(Database database, String name, String columns, Function<Row, T> mapper) {
        this(database, name, List.of(columns.split(", ")), Set.of(), mapper);
    }

    RowReader<T> withLarge(String... names) {
        return new RowReader<>(database, name, columns, Set.of(names), mapper);
    }

    Future<Optional<T>> find(Query query) {
        return list(1, query).map(found -> found.stream().findFirst());
    }

    /** Fails with {@link Pages#tooLarge}, though never for a single row. */
    Future<List<T>> list(int limit, Query query) {
        return list(limit, limit, query);
    }

    /** A driver holds a whole result, so the first try takes large texts only from rows within their share of it. */
    private Future<List<T>> list(int wanted, int limit, Query query) {
        long share = large.isEmpty() || limit <= 1 ? Long.MAX_VALUE : Pages.MOST_BYTES / limit;
        return read(query, limit, share)
                .compose(rows -> {
                    if (rows.stream().allMatch(row -> row.bytes() <= share)) {
                        return Future.succeededFuture(rows);
                    }
                    int fits = fitting(rows);
                    return fits < Math.min(wanted, rows.size())
                            ? Future.failedFuture(Pages.tooLarge(fits))
                            : read(query, rows.size(), Long.MAX_VALUE);
                })
                .compose(rows -> {
                    List<T> values = rows.stream()
                            .map(Read::value)
                            .filter(Objects::nonNull)
                            .limit(wanted)
                            .toList();
                    if (values.size() < wanted && rows.size() == limit && limit > 0) {
                        // A short page would pass for the last.
                        return list(wanted, 2 * limit - values.size(), query);
                    }
                    return setAside(rows).transform(noted -> Future.succeededFuture(values));
                });
    }

    private Future<List<Read<T>>> read(Query query, int limit, long share) {
        if (share == Long.MAX_VALUE) {
            return database.list(query.of(String.join(", ", columns), limit), row -> read(row, 0));
        }
        String size = columns.stream()
                .filter(large::contains)
                .map("coalesce(octet_length(%s), 0)"::formatted)
                .collect(Collectors.joining(" + "));
        String guarded = columns.stream()
                .map(column -> large.contains(column)
                        ? "CASE WHEN %s <= %s THEN %s END AS %3$s".formatted(size, share, column)
                        : column)
                .collect(Collectors.joining(", "));
        return database.list(query.of(guarded + ", " + size + " AS bytes", limit), row -> {
            long bytes = row.getLong(columns.size());
            return bytes > share ? new Read<>(bytes, null, null) : read(row, bytes);
        });
    }

    private Read<T> read(Row row, long bytes) {
        try {
            return new Read<>(bytes, mapper.apply(row), null);
        } catch (RuntimeException fault) {
            return new Read<>(bytes, null, () -> {
                List<String> cells = IntStream.range(0, columns.size())
                        .mapToObj(column -> Values.text(row, column))
                        .toList();
                return Unreadable.of(name + " " + cells.get(0), fault)
                        .setAside(new SqlDocuments(database), Json.write(cells));
            });
        }
    }

    private Future<?> setAside(List<Read<T>> rows) {
        return Futures.inTurn(
                rows.stream()
                        .map(Read::setAside)
                        .filter(Objects::nonNull)
                        .limit(MOST_SET_ASIDE)
                        .toList(),
                Supplier::get);
    }

    private int fitting(List<Read<T>> rows) {
        int count = 1;
        for (long bytes = rows.get(0).bytes(); count < rows.size(); count++) {
            bytes += rows.get(count).bytes();
            if (bytes > Pages.MOST_BYTES) {
                break;
            }
        }
        return count;
    }
}
