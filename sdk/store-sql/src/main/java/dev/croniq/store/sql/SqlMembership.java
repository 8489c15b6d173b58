package dev.croniq.store.sql;

import dev.croniq.plugin.store.Membership;
import dev.croniq.plugin.store.Term;
import io.vertx.core.Future;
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

/**
 * Reports have a connection and a thread of their own, and never touch the leader's row, so that neither a long commit
 * nor a crowd of slow reads can cost a node its lease.
 */
final class SqlMembership implements Membership {
    /** A link that has gone quiet is given up long before the driver's own limit. */
    private static final int PATIENCE_MILLIS = 5_000;

    private final Database database;
    private final Sharing sharing;
    private final LongFunction<Term> terms;
    private final Writer reports;

    SqlMembership(Database database, Backend backend, Sharing sharing, LongFunction<Term> terms) {
        this.database = database;
        this.sharing = sharing;
        this.terms = terms;
        reports = database.writer("lease", () -> forReports(backend.connectWriter()));
    }

    /** A node that cannot report is not ready, and gives the failure as the reason. */
    @Override
    public Future<Void> report(String nodeId, String details) {
        String sql = """
                INSERT INTO nodes (schema_version, id, details, seen_at, session) VALUES (%d, ?, ?, %s, %s)
                ON CONFLICT (id) DO UPDATE SET details = excluded.details, seen_at = excluded.seen_at, session = excluded.session""".formatted(database.schema().version(), sharing.now(), sharing.session());
        return reports.inTurn(on -> on.checkSchema().run(Sql.of(sql, nodeId, details)))
                .mapEmpty();
    }

    @Override
    public Future<Roll> roll() {
        String sql = "SELECT " + sharing.now() + ", term, node_id, id, details, seen_at, " + sharing.connected()
                + " FROM leader LEFT JOIN nodes ON true ORDER BY id";
        return reports.inTurn(on -> {
            try (ResultSet rows = on.kept(sql).executeQuery()) {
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
        return database.commits()
                .inTurn(on -> on.transaction(begun -> {
                    on.checkSchema();
                    for (String sql : sharing.beforeTakeover()) {
                        on.run(Sql.of(sql));
                    }
                    int taken = on.run(
                            Sql.of("UPDATE leader SET term = term + 1, node_id = ? WHERE term = ?", nodeId, term));
                    return taken == 0 ? Optional.empty() : Optional.of(terms.apply(term + 1));
                }));
    }

    @Override
    public Future<Void> remove(String nodeId) {
        return reports.inTurn(on -> on.run(Sql.of("DELETE FROM nodes WHERE id = ?", nodeId)))
                .mapEmpty();
    }

    Future<Void> close() {
        return reports.close();
    }

    private Connection forReports(Connection connection) throws SQLException {
        try (PreparedStatement setUp = connection.prepareStatement(sharing.beforeReports())) {
            connection.setNetworkTimeout(Runnable::run, PATIENCE_MILLIS);
            setUp.execute();
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }
}
