package dev.croniq.store.sql;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Inserts into one table. Callers who arrive while a transaction is under way share the next one. */
final class SharedInserts {
    /** Keeps a transaction to a few milliseconds, as a commit may be waiting for the connection. */
    private static final int ROWS_PER_TRANSACTION = 1_000;

    private record Request(List<@Nullable Object[]> rows, Promise<Void> stored) {}

    private final Database database;
    private final String insert;
    private final Deque<Request> waiting = new ArrayDeque<>();
    private boolean writing;

    SharedInserts(Database database, String insert) {
        this.database = database;
        this.insert = insert;
    }

    /** Stores all of the rows or none, after those of earlier calls. */
    Future<Void> add(List<@Nullable Object[]> rows) {
        if (rows.isEmpty()) {
            return Future.succeededFuture();
        }
        Promise<Void> stored = Promise.promise();
        boolean idle;
        synchronized (this) {
            waiting.add(new Request(rows, stored));
            idle = !writing;
            writing = true;
        }
        if (idle) {
            write();
        }
        return Futures.forCaller(database.vertx(), stored.future());
    }

    private void write() {
        List<Request> group = take();
        if (group.isEmpty()) {
            return;
        }
        var rows = group.stream().flatMap(request -> request.rows().stream()).toList();
        database.transaction(on -> on.runForEach(insert, rows)).<Void>mapEmpty().onComplete(outcome -> {
            write();
            group.forEach(request -> request.stored().handle(outcome));
        });
    }

    private synchronized List<Request> take() {
        List<Request> group = new ArrayList<>();
        for (int rows = 0; rows < ROWS_PER_TRANSACTION && !waiting.isEmpty(); ) {
            Request request = waiting.remove();
            group.add(request);
            rows += request.rows().size();
        }
        writing = !group.isEmpty();
        return group;
    }
}
