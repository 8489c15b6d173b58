package dev.croniq.store.sql;

import io.vertx.core.Future;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Inserts of one kind. Callers who arrive while a transaction is under way share the next one. */
final class SharedInserts<T> {
    interface Write<T> {
        void run(Statements on, List<T> items) throws SQLException;
    }

    /** Keeps a transaction to a few milliseconds, as a commit may be waiting for the connection. */
    private static final int ROWS_PER_TRANSACTION = 1_000;

    private final Database database;
    private final Write<T> write;

    /** The items of the last transaction, until it begins. */
    private @Nullable List<T> gathering;

    private int gatheredRows;

    private Future<Void> last = Future.succeededFuture();

    SharedInserts(Database database, Write<T> write) {
        this.database = database;
        this.write = write;
    }

    /** Stores all of the item's rows or none, after those of earlier calls. */
    synchronized Future<Void> add(T item, int rows) {
        if (gathering != null && gatheredRows + rows <= ROWS_PER_TRANSACTION) {
            gathering.add(item);
            gatheredRows += rows;
        } else {
            List<T> group = new ArrayList<>(List.of(item));
            gathering = group;
            gatheredRows = rows;
            last = last.transform(earlier -> write(group));
        }
        return Futures.forCaller(database.vertx(), last);
    }

    private synchronized Future<Void> write(List<T> group) {
        if (gathering == group) {
            gathering = null;
        }
        return database.transaction(on -> {
                    write.run(on, group);
                    return true;
                })
                .mapEmpty();
    }
}
