package dev.croniq.store.sql;

import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.store.AuditLog;
import io.vertx.core.Future;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class SqlAuditLog implements AuditLog {
    private static final String COLUMNS =
            "id, actor_type, actor_id, action, target_type, target_id, diff_json, actor_name, target_name, job_key, team";

    private static final String INSERT_ONE =
            "INSERT INTO audit_events (" + COLUMNS + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT";
    static final Bulk INSERT = Bulk.upsert(
            "audit_events",
            List.of(Bulk.Column.id("id")),
            Stream.of(COLUMNS.split(", ")).skip(1).map(Bulk.Column::text).toList());

    private final Database database;
    private final CommitLog log;
    private final SharedInserts<AuditEvent> inserts;

    SqlAuditLog(Database database, CommitLog log) {
        this.database = database;
        this.log = log;
        // An event that is recorded again must not fail those that share its transaction.
        inserts = new SharedInserts<>(
                database,
                (on, events) -> on.runForEach(
                        INSERT_ONE + " DO NOTHING",
                        events.stream().map(SqlAuditLog::row).toList()));
    }

    @Override
    public Future<Void> record(AuditEvent event) {
        return inserts.add(event, 1);
    }

    /** Runs each statement in one transaction with the event for all rows that have changed so far, if any have. */
    static Function<Sql, Future<Integer>> updatesWith(Database database, LongFunction<AuditEvent> event) {
        AtomicLong changed = new AtomicLong();
        String upsert = INSERT_ONE + " (id) DO UPDATE SET diff_json = excluded.diff_json";
        return sql -> database.transaction(on -> {
            int rows = on.run(sql);
            if (rows > 0) {
                on.run(Sql.of(upsert, row(event.apply(changed.addAndGet(rows)))));
            }
            return rows;
        });
    }

    static @Nullable Object[] row(AuditEvent event) {
        return Change.row(
                event.id(),
                event.actorType(),
                event.actorId(),
                event.action(),
                event.targetType(),
                event.targetId(),
                event.diffJson(),
                event.actorName(),
                event.targetName(),
                event.jobKey(),
                event.team());
    }

    private static Sql named(String who, @Nullable String idOrName) {
        return idOrName == null
                ? Sql.of("")
                : Sql.of("AND (%1$s_id = ? OR lower(%1$s_name) = lower(?))".formatted(who), idOrName, idOrName);
    }

    private static Sql within(@Nullable Part part) {
        if (part == null) {
            return Sql.of("");
        }
        Sql any = Sql.of("AND (").then(part.teams().isEmpty() ? Sql.of("FALSE") : Sql.in("team", part.teams()));
        // SQLite limits the depth of an expression, so with very many it is left to the caller.
        for (String prefix : part.jobPrefixes().size() > 200 ? List.of("") : part.jobPrefixes()) {
            String start =
                    "substr(coalesce(job_key, target_id), 1, %d)".formatted(prefix.codePointCount(0, prefix.length()));
            any = any.then("OR " + start + " = ?", prefix);
        }
        return any.then(")");
    }

    @Override
    public Future<List<AuditEvent>> list(Filter filter) {
        RowReader.Query query = (columns, limit) -> Sql.of("SELECT " + columns + " FROM audit_events WHERE TRUE")
                .and("actor_type = ?", filter.actorType())
                .then(named("actor", filter.actorId()))
                .and("action = ?", filter.action())
                .and("target_type = ?", filter.targetType())
                .then(named("target", filter.targetId()))
                .then(within(filter.part()))
                .and("id >= ?", filter.fromId())
                .and("id < ?", filter.beforeId())
                .then("ORDER BY id DESC LIMIT ?", limit);
        return log.applied()
                .compose(applied -> new RowReader<>(
                                database,
                                "audit_events",
                                COLUMNS,
                                row -> new AuditEvent(
                                        Values.id(row, 0),
                                        row.getString(1),
                                        row.getString(2),
                                        row.getString(3),
                                        row.getString(4),
                                        row.getString(5),
                                        row.getString(6),
                                        row.getString(7),
                                        row.getString(8),
                                        row.getString(9),
                                        row.getString(10)))
                        .withLarge("diff_json")
                        .list(filter.limit(), query));
    }
}
