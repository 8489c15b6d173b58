package dev.croniq.store.sql;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Inserts into one table. Callers who arrive while a transaction is under way share the next one. */
final class SharedInserts {
    /** Keeps a transaction to a few milliseconds, as a commit may be waiting for the connection. */
    private static final int ROWS_PER_TRANSACTION = 1_000;

    private final Database database;
    private final String insert;

    /** The rows of the last transaction, until it begins. */
    private @Nullable List<@Nullable Object[]> gathering;

    private Future<Void> last = Future.succeededFuture();

    SharedInserts(Database database, String insert) {
        this.database = database;
        this.insert = insert;
    }

    /** Stores all of the rows or none, after those of earlier calls. */
    synchronized Future<Void> add(List<@Nullable Object[]> rows) {
        if (rows.isEmpty()) {
            return Future.succeededFuture();
        }
        if (gathering != null && gathering.size() < ROWS_PER_TRANSACTION) {
            gathering.addAll(rows);
        } else {
            List<@Nullable Object[]> group = new ArrayList<>(rows);
            gathering = group;
            last = last.transform(earlier -> write(group));
        }
        return Futures.forCaller(database.vertx(), last);
    }

    private synchronized Future<Void> write(List<@Nullable Object[]> group) {
        if (gathering == group) {
            gathering = null;
        }
        return database.transaction(on -> on.runForEach(insert, group)).mapEmpty();
    }
}
