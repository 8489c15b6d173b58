package dev.croniq.store.sql;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.model.DeadLetter;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.store.ExecutionFilter;
import dev.croniq.plugin.store.History;
import dev.croniq.plugin.store.JobSelection;
import dev.croniq.plugin.store.Revision;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

record SqlHistory(Database database) implements History {
    private static final int LETTERS_PER_DELETE = 1_000;

    /** A fire that is recorded later than this after its time is a catch-up. */
    private static final Duration ON_TIME = Duration.ofSeconds(61);

    @Override
    public Future<Optional<Execution>> execution(UUID id) {
        return database.find(
                Sql.of("SELECT " + ExecutionRows.COLUMNS + " FROM executions WHERE id = ?", id),
                new ExecutionRows()::read);
    }

    @Override
    public Future<List<Execution>> executions(ExecutionFilter filter) {
        return new ExecutionSearch(database, filter).list(ExecutionRows.COLUMNS, new ExecutionRows()::read);
    }

    @Override
    public Future<List<Execution>> plannedFor(String jobKey, Instant from, Instant to, int limit) {
        String select = "SELECT " + ExecutionRows.COLUMNS + " FROM %s WHERE job_key = ?";
        Sql onTime = Sql.of(select.formatted(database.executionsVia("executions_by_job")), jobKey)
                .then("AND id >= ? AND id < ?", Ids.firstAt(from.minus(ON_TIME)), Ids.firstAt(to.plus(ON_TIME)))
                .then(
                        "AND scheduled_for IS NULL AND fire_at BETWEEN ? AND ? ORDER BY fire_at, id LIMIT ?",
                        from,
                        to,
                        limit);
        Sql late = Sql.of(select.formatted(database.executionsVia("executions_late")), jobKey)
                .then("AND scheduled_for BETWEEN ? AND ? ORDER BY scheduled_for, id LIMIT ?", from, to, limit);
        return Futures.inTurn(List.of(onTime, late), sql -> database.list(sql, new ExecutionRows()::read))
                .map(parts -> parts.stream()
                        .flatMap(List::stream)
                        .sorted(Comparator.comparing(Execution::scheduledFor).thenComparing(Execution::id, Ids.ORDER))
                        .limit(limit)
                        .toList());
    }

    @Override
    public Future<Optional<Revision>> revision(String jobKey, Instant before) {
        return database.find(
                Sql.of(
                        "SELECT body FROM revisions WHERE job_key = ? AND id < ? ORDER BY id DESC LIMIT 1",
                        jobKey,
                        Ids.firstAt(before)),
                row -> Json.read(row.getString(0), Revision.class));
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
    public Future<List<DeadLetter>> deadLetters(Collection<UUID> ids) {
        return Futures.inTurn(
                        Sql.chunks(List.copyOf(ids)),
                        chunk -> letters(Sql.of("WHERE").then(Sql.in("id", chunk))))
                .map(parts -> parts.stream().flatMap(List::stream).toList());
    }

    @Override
    public Future<List<DeadLetter>> deadLetters(JobSelection jobs, @Nullable UUID beforeId, int limit) {
        return inParts(jobs, where -> letters(where.and("id < ?", beforeId).then("ORDER BY id DESC LIMIT ?", limit)))
                .map(parts -> parts.stream()
                        .flatMap(List::stream)
                        .sorted(Comparator.comparing(
                                letter -> letter.execution().id(), Ids.ORDER.reversed()))
                        .limit(limit)
                        .toList());
    }

    @Override
    public Future<Long> countDeadLetters(JobSelection jobs) {
        return inParts(
                        jobs,
                        where -> database.count(
                                Sql.of("SELECT count(*) FROM dead_letters").then(where)))
                .map(SqlHistory::sum);
    }

    @Override
    public Future<Long> deleteDeadLetters(Collection<UUID> ids) {
        return Futures.inTurn(
                        Sql.chunks(List.copyOf(ids)),
                        chunk -> database.update(
                                Sql.of("DELETE FROM dead_letters WHERE").then(Sql.in("id", chunk))))
                .map(SqlHistory::sum);
    }

    @Override
    public Future<Long> deleteAllDeadLetters(JobSelection jobs) {
        return inParts(jobs, this::deleteLetters).map(SqlHistory::sum);
    }

    private Future<Long> deleteLetters(Sql where) {
        // In steps, so that commits get their turn.
        Sql delete = Sql.of("DELETE FROM dead_letters WHERE id IN (SELECT id FROM dead_letters")
                .then(where)
                .then("LIMIT ?)", LETTERS_PER_DELETE);
        AtomicLong deleted = new AtomicLong();
        return Futures.repeat(() -> database.update(delete).map(count -> {
                    deleted.addAndGet(count);
                    return count == LETTERS_PER_DELETE;
                }))
                .map(done -> deleted.get());
    }

    private <T> Future<List<T>> inParts(JobSelection jobs, Function<Sql, Future<T>> onLetters) {
        return JobConditions.of(database, "dead_letters", jobs, "")
                .compose(parts -> Futures.inTurn(
                        parts, part -> onLetters.apply(Sql.of("WHERE").then(part))));
    }

    private static long sum(List<? extends Number> counts) {
        return counts.stream().mapToLong(Number::longValue).sum();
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
