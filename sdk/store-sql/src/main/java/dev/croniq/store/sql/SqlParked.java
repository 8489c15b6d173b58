package dev.croniq.store.sql;

import dev.croniq.plugin.Pages;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.Parked;
import dev.croniq.plugin.store.ParkedExecutions;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** The parked executions of one term. They are the rows that name a shelf. */
final class SqlParked implements ParkedExecutions {
    private static final int MOST_TAKEN = 10_000;

    private final Database database;
    private final CommitLog log;

    /** Numbers the commits that changed them. */
    private long changes = 1;

    private long latestParking = 1;
    private long applied;

    /** What may still be parked in the table though it is no more, with the number of that commit. */
    private final Map<UUID, Long> taken = new HashMap<>();

    SqlParked(Database database, CommitLog log) {
        this.database = database;
        this.log = log;
    }

    void committed(Batch batch) {
        if (batch.parked().isEmpty() && batch.rewritten().isEmpty()) {
            return;
        }
        synchronized (this) {
            changes++;
            if (!batch.parked().isEmpty() || taken.size() > MOST_TAKEN) {
                latestParking = changes;
            } else {
                batch.rewritten().forEach(execution -> taken.put(execution.id(), changes));
            }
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
        // Applying the log would cost each move and cancel a second write to the disk.
        return (hasUnappliedParking() ? current() : Future.<Void>succeededFuture())
                .compose(ready -> Futures.inTurn(
                        sources,
                        source -> rows.list(
                                Integer.MAX_VALUE,
                                (columns, all) -> Sql.of("SELECT " + columns + " FROM")
                                        .then(source)
                                        .then("AND shelf IS NOT NULL"))))
                .map(parts -> parts.stream()
                        .flatMap(List::stream)
                        .filter(this::isStillParked)
                        .toList());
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
        // It may run beside a find, which must not have what was taken forgotten under it.
        return log.applied()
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

    private synchronized boolean hasUnappliedParking() {
        return latestParking > applied;
    }

    private synchronized boolean isStillParked(Parked row) {
        return !taken.containsKey(row.execution().id());
    }

    private Future<Void> current() {
        long seen;
        synchronized (this) {
            seen = changes;
        }
        return log.applied().andThen(round -> appliedUpTo(round.succeeded() ? seen : 0));
    }

    private synchronized void appliedUpTo(long change) {
        applied = Math.max(applied, change);
        taken.values().removeIf(at -> at <= change);
    }
}
