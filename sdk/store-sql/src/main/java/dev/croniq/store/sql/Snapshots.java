package dev.croniq.store.sql;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Snapshot;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/** Reads a scheduler's state. Only its term changes those rows, so several reads still give one consistent picture. */
final class Snapshots {
    /** Small enough that the driver's rows die young. */
    private static final int PAGE = 2_000;

    private final Database database;
    private final ExecutionRows rows = new ExecutionRows();

    private Snapshots(Database database) {
        this.database = database;
    }

    static Future<Snapshot> load(Database database, Set<String> kinds, Instant keyedSince) {
        Snapshots read = new Snapshots(database);
        Sql cursorsSql =
                Sql.of("SELECT " + Bulk.names(CursorRows.UPSERT.columns()) + " FROM cursors ORDER BY schedule_id");
        return Futures.forCaller(
                database.vertx(),
                read.documents(kinds)
                        .compose(documents -> database.list(cursorsSql, CursorRows::read)
                                .compose(cursors -> read.unfinished()
                                        .compose(unfinished -> read.keyed(keyedSince)
                                                .map(keyed -> new Snapshot(documents, cursors, unfinished, keyed))))));
    }

    private Future<List<Document>> documents(Set<String> kinds) {
        return Futures.inTurn(kinds.stream().sorted().toList(), new SqlDocuments(database)::list)
                .map(lists -> lists.stream().flatMap(List::stream).toList());
    }

    private Future<List<Execution>> unfinished() {
        return inState(State.QUEUED, ExecutionRows.QUEUED_COLUMNS, rows::readQueued)
                .compose(queued -> inState(State.CLAIMED, ExecutionRows.COLUMNS, rows::read)
                        .map(claimed -> {
                            queued.addAll(claimed);
                            queued.sort(Comparator.comparing(Execution::id, Ids.ORDER));
                            return queued;
                        }));
    }

    private Future<List<Execution>> inState(State state, String columns, Function<Row, Execution> mapper) {
        Sql select = Sql.of(
                "SELECT " + columns + " FROM " + database.executionsVia("executions_by_state") + " WHERE state = ?",
                ExecutionRows.code(state));
        return paged(select, Ids.firstAt(Instant.EPOCH), mapper, Execution::id);
    }

    private Future<List<Snapshot.Keyed>> keyed(Instant since) {
        Sql select = Sql.of("SELECT id, job_key, idempotency_key FROM " + database.executionsVia("executions_keyed")
                + " WHERE idempotency_key IS NOT NULL AND " + ExecutionRows.FINISHED);
        return paged(
                select,
                Ids.firstAt(since),
                row -> new Snapshot.Keyed(Values.id(row, 0), rows.name(row.getString(1)), row.getString(2)),
                Snapshot.Keyed::executionId);
    }

    private <T> Future<List<T>> paged(Sql select, UUID after, Function<Row, T> mapper, Function<T, UUID> idOf) {
        List<T> all = new ArrayList<>();
        return Futures.repeat(() -> {
                    UUID last = all.isEmpty() ? after : idOf.apply(all.get(all.size() - 1));
                    return database.list(select.then("AND id > ? ORDER BY id LIMIT ?", last, PAGE), mapper)
                            .map(page -> {
                                all.addAll(page);
                                return page.size() == PAGE;
                            });
                })
                .map(all);
    }
}
