package dev.croniq.store.sql;

import static dev.croniq.store.sql.Bulk.Column.id;
import static dev.croniq.store.sql.Bulk.Column.number;
import static dev.croniq.store.sql.Bulk.Column.text;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.store.Batch;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Stores batches. Every fire waits for this, so it alone uses the JDBC connection beneath the Vert.x client: the client
 * changes threads twice for each statement and prepares it anew, where this changes twice for the whole transaction.
 */
final class Committer {
    private static final Bulk SKIPS = Bulk.upsert(
            "skips",
            List.of(id("id")),
            List.of(
                    text("job_key"),
                    text("schedule_id"),
                    number("from_at"),
                    number("to_at"),
                    number("fires"),
                    text("reason"),
                    text("detail")));
    private static final Bulk REVISIONS =
            Bulk.upsert("revisions", List.of(id("id")), List.of(text("job_key"), number("removed"), text("body")));
    private static final Bulk DEAD_LETTERS =
            Bulk.upsert("dead_letters", List.of(id("id")), List.of(text("job_key"), number("expires_at")));
    private static final Bulk REMOVED_DEAD_LETTERS = Bulk.delete("dead_letters", id("id"));
    private static final Bulk DOCUMENTS =
            Bulk.upsert("documents", List.of(text("kind"), text("id")), List.of(text("body")));
    private static final Bulk REMOVED_DOCUMENTS = Bulk.delete("documents", text("kind"), text("id"));

    private final Writer writer;
    private final Dialect dialect;
    private final WorkerExecutor thread;

    // Only that thread touches these.
    private @Nullable Statements statements;
    private long foldedQuarter;

    Committer(Database database) {
        writer = database.commits();
        dialect = database.dialect();
        // A thread of its own, so that no commit queues behind slow reads or password hashes.
        thread = database.vertx()
                .createSharedWorkerExecutor("croniq-commit-" + Integer.toHexString(System.identityHashCode(this)), 1);
    }

    Future<Void> commit(long term, Batch batch) {
        return writer.urgently(connection -> thread.executeBlocking(
                        () -> {
                            if (statements == null || statements.connection != connection) {
                                statements = new Statements(connection);
                            }
                            connection.setAutoCommit(false);
                            statements.fence(term);
                            write(statements, batch);
                            tally(statements, new Tallies(batch));
                            connection.commit();
                            connection.setAutoCommit(true);
                            return batch;
                        },
                        false))
                .mapEmpty();
    }

    Future<Void> close() {
        return thread.close();
    }

    private static void write(Statements to, Batch batch) throws SQLException {
        to.write(ExecutionRows.INSERT, batch.created(), ExecutionRows::inserted);
        to.write(ExecutionRows.UPDATE, batch.updated(), ExecutionRows::updated);
        to.write(CursorRows.DELETE, batch.removedCursors(), Committer::row);
        to.write(CursorRows.UPSERT, batch.cursors(), CursorRows::row);
        to.write(
                SKIPS,
                batch.skips(),
                skip -> row(
                        skip.id(),
                        skip.jobKey(),
                        skip.scheduleId(),
                        skip.from(),
                        skip.to(),
                        skip.count(),
                        skip.reason().name(),
                        skip.detail()));
        to.write(
                DEAD_LETTERS,
                batch.deadLetters(),
                letter -> row(letter.execution().id(), letter.execution().jobKey(), letter.expiresAt()));
        to.write(
                REVISIONS,
                batch.revisions(),
                revision -> row(revision.id(), revision.jobKey(), revision.removed() ? 1 : 0, Json.write(revision)));
        to.write(SqlAuditLog.INSERT, batch.audit(), SqlAuditLog::row);
        to.write(REMOVED_DEAD_LETTERS, batch.removedDeadLetters(), Committer::row);
        to.write(REMOVED_DOCUMENTS, batch.removedDocuments(), key -> row(key.kind(), key.id()));
        to.write(
                DOCUMENTS,
                batch.documents(),
                document -> row(document.key().kind(), document.key().id(), document.json()));
    }

    private void tally(Statements to, Tallies tallies) throws SQLException {
        if (tallies.isEmpty()) {
            return;
        }
        // Readers add the open tallies to the kept ones, so folding is never needed for a right answer.
        if (tallies.latestQuarter() != foldedQuarter) {
            for (String sql : Tallies.FOLD) {
                to.run(sql);
            }
            foldedQuarter = tallies.latestQuarter();
        }
        to.write(Tallies.ADD, tallies.rows(), row -> row);
    }

    private static @Nullable Object[] row(@Nullable Object... values) {
        return values;
    }

    /** The prepared statements of one connection. They close with it. */
    private final class Statements {
        private final Connection connection;
        private final PreparedStatement fence;
        private final IdentityHashMap<Bulk, PreparedStatement> prepared = new IdentityHashMap<>();

        Statements(Connection connection) throws SQLException {
            this.connection = connection;
            fence = connection.prepareStatement("UPDATE leader SET term = term WHERE term = ?");
        }

        /** The row stays locked until the commit ends, so a later term begins either before it or after it. */
        void fence(long term) throws SQLException {
            fence.setLong(1, term);
            if (fence.executeUpdate() == 0) {
                throw new IllegalStateException("term " + term + " has ended");
            }
        }

        void run(String sql) throws SQLException {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                statement.executeUpdate();
            }
        }

        <T> void write(Bulk bulk, List<T> items, Function<T, @Nullable Object[]> toRow) throws SQLException {
            if (items.isEmpty()) {
                return;
            }
            PreparedStatement statement = prepared.get(bulk);
            if (statement == null) {
                statement = connection.prepareStatement(dialect.sql(bulk));
                prepared.put(bulk, statement);
            }
            List<@Nullable Object[]> rows = new ArrayList<>(items.size());
            for (T item : items) {
                rows.add(encoded(toRow.apply(item)));
            }
            dialect.execute(statement, bulk, rows);
        }

        private @Nullable Object[] encoded(@Nullable Object[] row) {
            for (int column = 0; column < row.length; column++) {
                row[column] = Values.encode(dialect, row[column]);
            }
            return row;
        }
    }
}
