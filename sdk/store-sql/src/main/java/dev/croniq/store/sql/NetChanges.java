package dev.croniq.store.sql;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a run of commits comes to: each row once, as it last stood. */
final class NetChanges {
    private final Map<Change, Map<Object, @Nullable Object[]>> rows = new EnumMap<>(Change.class);

    /** Rows must come in the order of their commits. */
    void add(Change change, @Nullable Object[] row) {
        Object key = requireNonNull(row[0]);
        @Nullable
        Object[] created = change == Change.UPDATED ? of(Change.CREATED).get(key) : null;
        if (created != null) {
            ExecutionRows.update(created, row);
            return;
        }
        if (change == Change.CREATED) {
            of(Change.UPDATED).remove(key);
        } else if (change == Change.REMOVED_CURSOR) {
            of(Change.CURSOR).remove(key);
        } else if (change == Change.REMOVED_DEAD_LETTER) {
            of(Change.DEAD_LETTER).remove(key);
        }
        of(change).put(key, row);
    }

    Tallies tallies() {
        Tallies tallies = new Tallies();
        of(Change.CREATED).values().forEach(row -> ExecutionRows.tallyInserted(row, tallies));
        of(Change.UPDATED).values().forEach(row -> ExecutionRows.tallyUpdated(row, tallies));
        return tallies;
    }

    void write(Statements to) throws SQLException {
        for (var changed : rows.entrySet()) {
            to.write(changed.getKey().bulk, changed.getValue().values());
        }
    }

    private Map<Object, @Nullable Object[]> of(Change change) {
        return rows.computeIfAbsent(change, absent -> new LinkedHashMap<>());
    }
}
