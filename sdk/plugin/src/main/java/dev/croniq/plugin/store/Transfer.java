package dev.croniq.plugin.store;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A store's whole contents as tables, for a move to another store. It is one transaction: reads see one moment, and
 * writes count only after {@link #commit}. Unlike the rest of a store, it blocks.
 */
public interface Transfer extends AutoCloseable {
    /** The number of rows in each table, also in the empty ones. */
    Map<String, Long> count();

    /** Hands over every row of the table, a few at a time. */
    void read(String table, Consumer<Page> reader);

    void write(Page page);

    void commit();

    @Override
    void close();

    /** @param rows of {@code Long}, {@code String}, {@code byte[]} or null; an id is its 16 bytes */
    record Page(String table, List<String> columns, List<@Nullable Object[]> rows) {}
}
