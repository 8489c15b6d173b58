package dev.croniq.store.sql;

import dev.croniq.plugin.store.Membership;
import dev.croniq.plugin.store.Term;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reports have a connection and a thread of their own, and never touch the leader's row, so that neither a long commit
 * nor a crowd of slow reads can cost a node its lease.
 */
final class SqlMembership implements Membership {
    /** A link that has gone quiet is given up long before the driver's own limit. */
    private static final int PATIENCE_MILLIS = 5_000;

    private final Database database;
    private final Backend backend;
    private final Sharing sharing;
    private final LongFunction<Term> terms;
    private final WorkerExecutor thread;

    /** Only that thread touches it. */
    private @Nullable Connection connection;

    SqlMembership(Database database, Backend backend, Sharing sharing, LongFunction<Term> terms) {
        this.database = database;
        this.backend = backend;
        this.sharing = sharing;
        this.terms = terms;
        thread = database.threadFor("lease");
    }

    @Override
    public Future<Void> report(String nodeId, String details) {
        String sql = "INSERT INTO nodes (schema_version, id, details, seen_at, session) VALUES ("
                + database.schema().version() + ", ?, ?, " + sharing.now() + ", "
                + sharing.session() + ") ON CONFLICT (id) DO UPDATE"
                + " SET details = excluded.details, seen_at = excluded.seen_at, session = excluded.session";
        return checkSchema()
                .compose(same -> run(sql, statement -> {
                    statement.setString(1, nodeId);
                    statement.setString(2, details);
                    return statement.executeUpdate();
                }))
                .mapEmpty();
    }

    /** A node that cannot report is not ready, and gives this failure as the reason. */
    private Future<?> checkSchema() {
        return run(Schema.VERSION, statement -> {
            try (ResultSet found = statement.executeQuery()) {
                database.schema().require(found.next() ? found.getInt(1) : 0);
                return true;
            }
        });
    }

    @Override
    public Future<Roll> roll() {
        String sql = "SELECT " + sharing.now() + ", term, node_id, id, details, seen_at, " + sharing.connected()
                + " FROM leader LEFT JOIN nodes ON true ORDER BY id";
        return run(sql, statement -> {
            try (ResultSet rows = statement.executeQuery()) {
                rows.next();
                long now = rows.getLong(1);
                long term = rows.getLong(2);
                String leaderId = rows.getString(3);
                List<Member> members = new ArrayList<>();
                for (boolean more = rows.getString(4) != null; more; more = rows.next()) {
                    Duration silence = Duration.ofMillis(now - rows.getLong(6));
                    members.add(new Member(rows.getString(4), rows.getString(5), silence, rows.getBoolean(7)));
                }
                return new Roll(Instant.ofEpochMilli(now), term, leaderId, members);
            }
        });
    }

    /** It goes the way that commits do, so a node that could not commit takes no term. */
    @Override
    public Future<Optional<Term>> succeed(long term, String nodeId) {
        Sql take = Sql.of("UPDATE leader SET term = term + 1, node_id = ? WHERE term = ?", nodeId, term);
        return database.commits()
                .transaction(session -> database.checkSchema(session)
                        .compose(same -> Futures.inTurn(sharing.beforeTakeover(), session::run))
                        .compose(free -> session.update(take)))
                .map(rows -> rows == 0 ? Optional.empty() : Optional.of(terms.apply(term + 1)));
    }

    @Override
    public Future<Void> remove(String nodeId) {
        return run("DELETE FROM nodes WHERE id = ?", statement -> {
                    statement.setString(1, nodeId);
                    return statement.executeUpdate();
                })
                .mapEmpty();
    }

    Future<Void> close() {
        return thread.executeBlocking(this::disconnect, false).otherwiseEmpty().compose(gone -> thread.close());
    }

    private interface Work<T> {
        T with(PreparedStatement statement) throws SQLException;
    }

    private <T> Future<T> run(String sql, Work<T> work) {
        return Futures.forCaller(
                database.vertx(),
                thread.executeBlocking(
                                () -> {
                                    try (PreparedStatement statement = connect().prepareStatement(sql)) {
                                        return work.with(statement);
                                    } catch (SQLException e) {
                                        disconnect();
                                        throw e;
                                    }
                                },
                                false)
                        .recover(Futures::failed));
    }

    private Connection connect() throws SQLException {
        if (connection == null || connection.isClosed()) {
            connection = backend.connectWriter();
            connection.setNetworkTimeout(Runnable::run, PATIENCE_MILLIS);
            try (PreparedStatement setUp = connection.prepareStatement(sharing.beforeReports())) {
                setUp.execute();
            }
        }
        return connection;
    }

    private boolean disconnect() throws SQLException {
        Connection old = connection;
        connection = null;
        if (old != null) {
            old.close();
        }
        return old != null;
    }
}
