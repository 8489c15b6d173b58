package dev.croniq.bench;

import dev.croniq.plugin.model.Ids;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The storage limit: one writer inserts, claims and finishes each execution by primary key and keeps the row.
 * Each step commits {@code batch} executions; with commits=1 a single commit carries all three steps, each for a
 * different batch, as a busy group-committing writer would.
 */
final class JdbcLimit {
    private static final String SQLITE_INSERT =
            "insert into executions (id, job_id, state, due_at) values (?, ?, 0, ?)";
    private static final String PG_INSERT = "insert into executions (id, job_id, state, due_at)"
            + " select id, job, 0, ? from unnest(?::%s[], ?::int[]) as batch (id, job)";
    private static final String CLAIM = "update executions set state = 1, runner = 'runner-1', started_at = ? where ";
    private static final String FINISH = "update executions set state = 2, finished_at = ? where ";

    private final Database db;
    private final Settings settings;
    private final boolean textIds;
    private final int jobs;
    private long sequence;

    JdbcLimit(Database db, Settings settings) {
        this.db = db;
        this.settings = settings;
        textIds = settings.text("id", "binary").equals("text");
        jobs = settings.number("jobs", 200);
    }

    void run(Map<String, Object> result) throws SQLException {
        result.put("perSecond", measure(settings.number("batch", 256)));
    }

    private long measure(int batch) throws SQLException {
        String idType = textIds ? "text" : db.isPostgres() ? "uuid" : "blob";
        db.execute(
                "drop table if exists executions",
                "create table executions (id " + idType + (textIds && db.isPostgres() ? " collate \"C\"" : "")
                        + " primary key, job_id integer not null, state integer not null, due_at bigint not null,"
                        + " runner text, started_at bigint, finished_at bigint)"
                        + (db.isPostgres() ? "" : " without rowid"),
                "create index by_job on executions (job_id, id)",
                "create index by_state on executions (state, due_at)");
        // A plan cached while the table is nearly empty would scan it for ever after.
        if (db.isPostgres()) db.execute("set enable_seqscan = off");
        String byId = db.isPostgres() ? "id in (select unnest(?::" + idType + "[]))" : "id = ?";
        boolean commitEachStep = settings.number("commits", 3) == 3;
        long warmUntil = System.nanoTime() + settings.number("warmSeconds", 1) * 1_000_000_000L;
        long end = warmUntil + settings.number("seconds", 3) * 1_000_000_000L;
        long begin = 0;
        long measured = 0;
        long total = 0;
        long perSecond;
        try (Connection c = db.pool().getConnection();
                PreparedStatement insert =
                        c.prepareStatement(db.isPostgres() ? PG_INSERT.formatted(idType) : SQLITE_INSERT);
                PreparedStatement claim = c.prepareStatement(CLAIM + byId);
                PreparedStatement finish = c.prepareStatement(FINISH + byId)) {
            // On PostgreSQL a step is one statement, so autocommit saves a round trip.
            c.setAutoCommit(db.isPostgres() && commitEachStep);
            boolean explicit = !c.getAutoCommit();
            UUID[] queued = {};
            UUID[] running = {};
            for (long now = System.nanoTime(); now < end; now = System.nanoTime()) {
                if (begin == 0 && now >= warmUntil) begin = now;
                UUID[] fresh = newIds(batch);
                insert(insert, fresh);
                if (explicit && commitEachStep) c.commit();
                update(claim, queued);
                if (explicit && commitEachStep) c.commit();
                update(finish, running);
                if (explicit) c.commit();
                total += running.length;
                if (begin != 0) measured += running.length;
                running = queued;
                queued = fresh;
            }
            perSecond = Workloads.rate(measured, begin);
        }
        long stored = db.count("select count(*) from executions where state = 2 and started_at is not null");
        if (stored != total) throw new IllegalStateException("finished " + total + " but stored " + stored);
        return perSecond;
    }

    private UUID[] newIds(int count) {
        UUID[] ids = new UUID[count];
        Arrays.setAll(ids, i -> new UUID(++sequence, ThreadLocalRandom.current().nextLong()));
        return ids;
    }

    private void insert(PreparedStatement statement, UUID[] ids) throws SQLException {
        long now = System.currentTimeMillis();
        int[] jobIds = ThreadLocalRandom.current().ints(ids.length, 0, jobs).toArray();
        if (db.isPostgres()) {
            statement.setLong(1, now);
            statement.setObject(2, strings(ids));
            statement.setObject(3, jobIds);
            statement.executeUpdate();
            return;
        }
        for (int i = 0; i < ids.length; i++) {
            statement.setObject(1, sqliteId(ids[i]));
            statement.setInt(2, jobIds[i]);
            statement.setLong(3, now);
            statement.addBatch();
        }
        statement.executeBatch();
    }

    private void update(PreparedStatement statement, UUID[] ids) throws SQLException {
        long now = System.currentTimeMillis();
        if (db.isPostgres()) {
            statement.setLong(1, now);
            statement.setObject(2, strings(ids));
            statement.executeUpdate();
            return;
        }
        for (UUID id : ids) {
            statement.setLong(1, now);
            statement.setObject(2, sqliteId(id));
            statement.addBatch();
        }
        statement.executeBatch();
    }

    private Object sqliteId(UUID id) {
        return textIds ? id.toString() : Ids.toBytes(id);
    }

    private static String[] strings(UUID[] ids) {
        return Arrays.stream(ids).map(UUID::toString).toArray(String[]::new);
    }
}
