package dev.croniq.store.sql;

import dev.croniq.plugin.model.LogLine;
import dev.croniq.plugin.store.Logs;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

final class SqlLogs implements Logs {

    private final Database database;
    private final SharedInserts inserts;

    SqlLogs(Database database) {
        this.database = database;
        inserts = new SharedInserts(database, """
                INSERT INTO logs (execution_id, seq, written_at, level, message, fields)
                VALUES (?, coalesce(nullif(CAST(? AS BIGINT), 0),
                    1 + coalesce((SELECT seq FROM logs WHERE execution_id = ? ORDER BY seq DESC LIMIT 1), 0)), ?, ?, ?, ?)
                ON CONFLICT DO NOTHING""");
    }

    @Override
    public Future<Void> append(UUID executionId, List<LogLine> lines) {
        return inserts.add(lines.stream()
                .map(line -> Change.row(
                        executionId,
                        line.seq(),
                        executionId,
                        line.timestamp(),
                        line.level(),
                        line.message(),
                        Values.json(line.fields())))
                .toList());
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
