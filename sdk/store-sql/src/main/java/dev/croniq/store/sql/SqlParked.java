package dev.croniq.store.sql;

import dev.croniq.plugin.Pages;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.Parked;
import dev.croniq.plugin.store.ParkedExecutions;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** The parked executions of one term. They are the rows that name a shelf. */
final class SqlParked implements ParkedExecutions {
    private final Database database;
    private final CommitLog log;

    /** Counts the commits that changed them. Reads have the log applied only after one, or each put would pay for that. */
    private final AtomicLong changes = new AtomicLong(1);

    private final AtomicLong applied = new AtomicLong();

    SqlParked(Database database, CommitLog log) {
        this.database = database;
        this.log = log;
    }

    void committed(Batch batch) {
        if (!batch.parked().isEmpty() || !batch.rewritten().isEmpty()) {
            changes.incrementAndGet();
        }
    }

    @Override
    public Future<List<Parked>> find(Collection<String> taskIds, Collection<UUID> executionIds) {
        List<Sql> sources = Stream.concat(
                        Sql.chunks(List.copyOf(taskIds)).stream()
                                .map(ids -> Sql.of(database.executionsVia("executions_parked_tasks")
                                                + " WHERE task_id IS NOT NULL AND")
                                        .then(Sql.in("task_id", ids))),
                        Sql.chunks(List.copyOf(executionIds)).stream()
                                .map(ids -> Sql.of("executions WHERE").then(Sql.in("id", ids))))
                .toList();
        RowReader<Parked> rows = new ExecutionRows().parked(database);
        return current()
                .compose(ready -> Futures.inTurn(
                        sources,
                        source -> rows.list(
                                Integer.MAX_VALUE,
                                (columns, all) -> Sql.of("SELECT " + columns + " FROM")
                                        .then(source)
                                        .then("AND shelf IS NOT NULL"))))
                .map(parts -> parts.stream().flatMap(List::stream).toList());
    }

    @Override
    public Future<Parked.Page> first(long shelf, Instant until, int limit) {
        RowReader<Execution> rows = new ExecutionRows().queued(database);
        RowReader.Query query = (columns, most) -> Sql.of("SELECT " + columns)
                .then(on(shelf))
                .then("AND fire_at <= ? ORDER BY fire_at, id LIMIT ?", until, most);
        return current()
                .compose(ready -> Pages.upTo(limit, most -> rows.list(most, query)))
                .compose(page -> page.isLast()
                        ? database.find(
                                        Sql.of("SELECT fire_at")
                                                .then(on(shelf))
                                                .then("AND fire_at > ? ORDER BY fire_at LIMIT 1", until),
                                        row -> Values.time(row, 0))
                                .map(next -> new Parked.Page(page.items(), next.orElse(null)))
                        : Future.succeededFuture(new Parked.Page(
                                page.items(),
                                page.items().get(page.items().size() - 1).fireAt())));
    }

    @Override
    public Future<Parked.Count> count(long shelf, Instant before) {
        return current()
                .compose(ready -> database.list(
                        Sql.of("SELECT count(*), max(fire_at)").then(on(shelf)).then("AND fire_at < ?", before),
                        row -> new Parked.Count(row.getInteger(0), Values.timeOrNull(row, 1))))
                .map(counts -> counts.get(0));
    }

    private Sql on(long shelf) {
        return Sql.of(
                "FROM " + database.executionsVia("executions_parked") + " WHERE shelf IS NOT NULL AND shelf = ?",
                shelf);
    }

    private Future<Void> current() {
        long seen = changes.get();
        return applied.get() >= seen
                ? Future.succeededFuture()
                : log.applied().andThen(round -> applied.accumulateAndGet(round.succeeded() ? seen : 0, Math::max));
    }
}
