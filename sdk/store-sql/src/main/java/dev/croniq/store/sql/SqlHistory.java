package dev.croniq.store.sql;

import dev.croniq.plugin.model.DeadLetter;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.store.ExecutionFilter;
import dev.croniq.plugin.store.History;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

record SqlHistory(Database database) implements History {
    private static final int LETTERS_PER_DELETE = 1_000;

    @Override
    public Future<Optional<Execution>> execution(UUID id) {
        return database.find(
                Sql.of("SELECT " + ExecutionRows.COLUMNS + " FROM executions WHERE id = ?", id),
                new ExecutionRows()::read);
    }

    @Override
    public Future<List<Execution>> executions(ExecutionFilter filter) {
        return new ExecutionSearch(database, filter, "TRUE").list(ExecutionRows.COLUMNS, new ExecutionRows()::read);
    }

    @Override
    public Future<List<Skip>> skips(String jobKey, @Nullable Instant since, @Nullable Instant until, int limit) {
        Sql sql = Sql.of(
                        "SELECT id, schedule_id, from_at, to_at, fires, reason, detail FROM skips WHERE job_key = ?",
                        jobKey)
                .and("to_at >= ?", since)
                .and("from_at <= ?", until)
                .then("ORDER BY from_at DESC, to_at DESC, id DESC LIMIT ?", limit);
        return database.list(
                sql,
                row -> new Skip(
                        Values.id(row, 0),
                        jobKey,
                        row.getString(1),
                        Values.time(row, 2),
                        Values.time(row, 3),
                        row.getLong(4),
                        Skip.Reason.valueOf(row.getString(5)),
                        row.getString(6)));
    }

    @Override
    public Future<Optional<DeadLetter>> deadLetter(UUID id) {
        return letters(Sql.of("WHERE id = ?", id)).map(found -> found.stream().findFirst());
    }

    @Override
    public Future<List<DeadLetter>> deadLetters(@Nullable String jobKey, @Nullable UUID beforeId, int limit) {
        return letters(ofJob(jobKey).and("id < ?", beforeId).then("ORDER BY id DESC LIMIT ?", limit));
    }

    @Override
    public Future<Long> countDeadLetters(@Nullable String jobKey) {
        return database.count(Sql.of("SELECT count(*) FROM dead_letters").then(ofJob(jobKey)));
    }

    @Override
    public Future<Long> deleteDeadLetters(Collection<UUID> ids) {
        return Futures.inTurn(
                        Sql.chunks(List.copyOf(ids)),
                        chunk -> database.update(
                                Sql.of("DELETE FROM dead_letters WHERE").then(Sql.in("id", chunk))))
                .map(counts -> counts.stream().mapToLong(Integer::longValue).sum());
    }

    @Override
    public Future<Long> deleteAllDeadLetters(@Nullable String jobKey) {
        // In steps, so that commits get their turn.
        Sql delete = Sql.of("DELETE FROM dead_letters WHERE id IN (SELECT id FROM dead_letters")
                .then(ofJob(jobKey))
                .then("LIMIT ?)", LETTERS_PER_DELETE);
        AtomicLong deleted = new AtomicLong();
        return Futures.repeat(() -> database.update(delete).map(count -> {
                    deleted.addAndGet(count);
                    return count == LETTERS_PER_DELETE;
                }))
                .map(done -> deleted.get());
    }

    private static Sql ofJob(@Nullable String jobKey) {
        return Sql.of("WHERE TRUE").and("job_key = ?", jobKey);
    }

    private Future<List<DeadLetter>> letters(Sql which) {
        Sql sql = Sql.of("SELECT " + ExecutionRows.COLUMNS
                        + ", expires_at FROM (SELECT id, expires_at FROM dead_letters")
                .then(which)
                .then(") AS letters JOIN executions USING (id) ORDER BY id DESC");
        ExecutionRows rows = new ExecutionRows();
        return database.list(sql, row -> new DeadLetter(rows.read(row), Values.timeOrNull(row, row.size() - 1)));
    }
}
