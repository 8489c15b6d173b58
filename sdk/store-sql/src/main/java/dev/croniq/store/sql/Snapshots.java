package dev.croniq.store.sql;

import dev.croniq.plugin.Pages;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.ExecutionBuilder;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.store.Cursor;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Snapshot;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Reads a scheduler's state. Only its term changes those rows, so several reads still give one consistent picture. */
final class Snapshots {
    /** Small enough that the driver's rows die young. */
    private static final int PAGE = 2_000;

    private final Database database;
    private final ExecutionRows rows = new ExecutionRows();

    /** Read first, so that a row has either been moved when it is read, or is known to be due for it. */
    private final List<HistoryMoves.Rest> moves;

    private Snapshots(Database database, List<HistoryMoves.Rest> moves) {
        this.moves = moves;
        this.database = database;
    }

    static Future<Snapshot> load(Database database, Set<String> kinds, Instant keyedSince) {
        return Futures.forCaller(
                database.vertx(),
                new HistoryMoves(database)
                        .pending()
                        .compose(moves -> new Snapshots(database, moves).load(kinds, keyedSince)));
    }

    private Future<Snapshot> load(Set<String> kinds, Instant keyedSince) {
        return documents(kinds)
                .compose(documents -> cursors()
                        .compose(cursors -> unfinished()
                                .compose(unfinished -> keyed(keyedSince)
                                        .map(keyed -> new Snapshot(documents, cursors, unfinished, keyed)))));
    }

    private String keyOf(String jobKey, UUID id) {
        return moves.stream()
                .filter(move -> move.covers(jobKey, id))
                .map(HistoryMoves.Rest::to)
                .findAny()
                .orElse(jobKey);
    }

    private Future<List<Document>> documents(Set<String> kinds) {
        return Futures.inTurn(kinds.stream().sorted().toList(), new SqlDocuments(database)::list)
                .map(lists -> lists.stream().flatMap(List::stream).toList());
    }

    private Future<List<Cursor>> cursors() {
        return new RowReader<>(database, "cursors", Bulk.names(CursorRows.UPSERT.columns()), CursorRows::read)
                .list(
                        Integer.MAX_VALUE,
                        (columns, all) -> Sql.of("SELECT " + columns + " FROM cursors ORDER BY schedule_id"));
    }

    private Future<List<Execution>> unfinished() {
        return inState(State.QUEUED, rows.queued(database))
                .compose(queued -> inState(State.CLAIMED, rows.whole(database)).map(claimed -> {
                    queued.addAll(claimed);
                    queued.sort(Comparator.comparing(Execution::id, Ids.ORDER));
                    if (!moves.isEmpty()) {
                        queued.replaceAll(run -> ExecutionBuilder.builder(run)
                                .jobKey(keyOf(run.jobKey(), run.id()))
                                .build());
                    }
                    return queued;
                }));
    }

    private Future<List<Execution>> inState(State state, RowReader<Execution> reader) {
        Sql from = Sql.of(
                "FROM " + database.executionsVia("executions_by_state") + " WHERE state = ?",
                ExecutionRows.code(state));
        return paged(reader, from, Ids.firstAt(Instant.EPOCH), Execution::id);
    }

    private Future<List<Snapshot.Keyed>> keyed(Instant since) {
        return paged(
                new RowReader<>(
                        database,
                        "executions",
                        "id, job_key, idempotency_key",
                        row -> new Snapshot.Keyed(
                                Values.id(row, 0),
                                rows.name(keyOf(row.getString(1), Values.id(row, 0))),
                                row.getString(2))),
                Sql.of("FROM " + database.executionsVia("executions_keyed") + " WHERE idempotency_key IS NOT NULL AND "
                        + ExecutionRows.FINISHED),
                Ids.firstAt(since),
                Snapshot.Keyed::executionId);
    }

    private <T> Future<List<T>> paged(RowReader<T> reader, Sql from, UUID after, Function<T, UUID> idOf) {
        List<T> all = new ArrayList<>();
        AtomicInteger size = new AtomicInteger(PAGE);
        return Futures.repeat(() -> {
                    UUID last = all.isEmpty() ? after : idOf.apply(all.get(all.size() - 1));
                    RowReader.Query query = (columns, limit) ->
                            Sql.of("SELECT " + columns).then(from).then("AND id > ? ORDER BY id LIMIT ?", last, limit);
                    return Pages.upTo(size.get(), limit -> reader.list(limit, query))
                            .map(page -> {
                                all.addAll(page.items());
                                size.set(Math.min(PAGE, 2 * page.limit()));
                                return !page.isLast();
                            });
                })
                .map(all);
    }
}
