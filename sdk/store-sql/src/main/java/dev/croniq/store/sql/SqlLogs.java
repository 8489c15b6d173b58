package dev.croniq.store.sql;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.model.LogLine;
import dev.croniq.plugin.store.Logs;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

final class SqlLogs implements Logs {

    private record Addition(
            UUID id, List<LogLine> lines, @Nullable LogLine progress, long maxBytes) {}

    private final Database database;
    private final SharedInserts<Addition> inserts;
    private final AtomicLong grown = new AtomicLong();

    SqlLogs(Database database) {
        this.database = database;
        inserts = new SharedInserts<>(database, this::write);
    }

    @Override
    public Future<Void> append(UUID executionId, List<LogLine> lines, @Nullable LogLine progress, long maxBytes) {
        return lines.isEmpty() && progress == null
                ? Future.succeededFuture()
                : inserts.add(new Addition(executionId, lines, progress, maxBytes), Math.max(1, lines.size()));
    }

    /** Takes the same few statements however many logs share the transaction. */
    private void write(Statements on, List<Addition> additions) throws SQLException {
        Map<UUID, StoredLog> logs = new LinkedHashMap<>();
        additions.forEach(addition -> logs.computeIfAbsent(addition.id(), StoredLog::new));
        // Each length of the list stays prepared, so it is filled up to a power of two.
        List<UUID> ids = new ArrayList<>(logs.keySet());
        while (Integer.bitCount(ids.size()) > 1) {
            ids.add(ids.get(0));
        }
        Sql known = Sql.of("SELECT " + Bulk.names(StoredLog.SUMMARIES.columns()) + " FROM log_summaries WHERE")
                .then(Sql.in("execution_id", ids));
        on.list(known, StoredLog::new).forEach(log -> logs.put(log.id(), log));
        for (Addition addition : additions) {
            grown.addAndGet(requireNonNull(logs.get(addition.id()))
                    .add(on, addition.lines(), addition.progress(), addition.maxBytes()));
        }
        on.write(
                StoredLog.LINES,
                logs.values().stream().flatMap(log -> log.added().stream()).toList());
        for (StoredLog log : logs.values()) {
            log.trim(on);
        }
        on.write(
                StoredLog.SUMMARIES,
                logs.values().stream().map(StoredLog::summary).toList());
    }

    /** The most by which this process has made all logs larger. */
    long grown() {
        return grown.get();
    }

    @Override
    public Future<Summary> summary(UUID executionId) {
        Sql sql = Sql.of(
                "SELECT last_seq, line_count, bytes, gap_seq - head_seq, progress, removed FROM log_summaries WHERE execution_id = ?",
                executionId);
        return database.find(
                        sql,
                        row -> row.getString(5) == null
                                ? new Summary(
                                        row.getLong(0),
                                        row.getLong(1),
                                        row.getLong(2),
                                        row.getLong(3),
                                        row.getString(4),
                                        null)
                                : new Summary(row.getLong(0), 0, 0, 0, null, Removal.valueOf(row.getString(5))))
                .map(found -> found.orElse(new Summary(0, 0, 0, 0, null, null)));
    }

    @Override
    public Future<List<LogLine>> read(UUID executionId, long afterSeq, @Nullable String level, int limit) {
        return rows(executionId)
                .list(
                        limit,
                        (columns, most) -> select(columns, executionId)
                                .and("seq > ?", afterSeq)
                                .and("level = ?", level)
                                .then("ORDER BY seq LIMIT ?", most));
    }

    @Override
    public Future<List<LogLine>> tail(UUID executionId, int limit) {
        return rows(executionId)
                .list(limit, (columns, most) -> select(columns, executionId).then("ORDER BY seq DESC LIMIT ?", most))
                .map(lines -> lines.stream()
                        .sorted(Comparator.comparingLong(LogLine::seq))
                        .toList());
    }

    private RowReader<LogLine> rows(UUID executionId) {
        return new RowReader<>(
                        database, "logs " + executionId, "seq, written_at, level, message, fields", SqlLogs::line)
                .withLarge("message", "fields");
    }

    private static Sql select(String columns, UUID executionId) {
        return Sql.of("SELECT " + columns + " FROM logs WHERE execution_id = ?", executionId);
    }

    private static LogLine line(Row row) {
        return new LogLine(
                row.getLong(0), Values.time(row, 1), row.getString(2), row.getString(3), Values.map(row.getString(4)));
    }
}
