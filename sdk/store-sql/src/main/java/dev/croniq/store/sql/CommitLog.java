package dev.croniq.store.sql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.model.Renames;
import dev.croniq.plugin.store.Unreadable;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies the table {@code commit_log} to the other tables. Every fire waits for a commit, so that only adds one row to
 * the log. Half a second of them is applied together, and by then most executions have ended: each is written once,
 * where it would have been inserted, claimed and finished, with its indexes each time.
 *
 * <p>Whoever reads those tables has the log applied first. That needs no term and nothing from memory, so any process
 * can do it, also after a crash. Of two that try at once, one waits for the other's delete, which keeps the order.
 */
final class CommitLog {
    private static final Logger LOG = LoggerFactory.getLogger(CommitLog.class);
    private static final long DELAY_MILLIS = 500;

    /** A round begins once this much is waiting, and holds no more than this in memory at once. */
    private static final long MOST_BYTES = 8 << 20;

    private static final Sql ANY = Sql.of("SELECT entry_seq FROM commit_log ORDER BY entry_seq LIMIT 1");
    private static final Sql SIZES = Sql.of("SELECT entry_seq, length(body) FROM commit_log ORDER BY entry_seq");
    private static final String TAKE = "DELETE FROM commit_log WHERE entry_seq <= ? RETURNING entry_seq, body";

    private final Database database;

    /** What this process has added since the latest round began. */
    private long bytes;

    private long timer = -1;
    private @Nullable Future<Void> waiting;
    private Future<Void> latest = Future.succeededFuture();

    /** Only the round that has the writer touches it. */
    private long foldedQuarter;

    CommitLog(Database database) {
        this.database = database;
    }

    /** Completes once the tables hold every commit that was made before this call. */
    Future<Void> applied() {
        if (!database.schema().hasCommitLog()) {
            return Future.succeededFuture();
        }
        return database.list(ANY, row -> true)
                .compose(
                        any -> any.isEmpty() ? Future.succeededFuture() : Futures.forCaller(database.vertx(), apply()));
    }

    /** Has each method of the reader wait for {@link #applied}, so that none can forget to. */
    <T> T before(Class<T> type, T reader) {
        InvocationHandler afterApplying = (proxy, method, arguments) -> method.getReturnType() != Future.class
                ? method.invoke(reader, arguments)
                : applied().compose(applied -> {
                    try {
                        return (Future<?>) method.invoke(reader, arguments);
                    } catch (ReflectiveOperationException e) {
                        return Future.failedFuture(requireNonNullElse(e.getCause(), e));
                    }
                });
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, afterApplying));
    }

    /** Holds commits back while they outrun the rounds. After a failed round, they fail until one succeeds. */
    Future<Void> room() {
        Future<Void> earlier;
        synchronized (this) {
            if (bytes < MOST_BYTES && !latest.failed()) {
                return Future.succeededFuture();
            }
            earlier = latest;
        }
        Future<Void> next = apply();
        return Futures.forCaller(database.vertx(), earlier.failed() ? next : earlier);
    }

    /** Answers how much is waiting now. */
    synchronized long added(long size) {
        bytes += size;
        if (timer < 0) {
            timer = database.vertx()
                    .setTimer(
                            DELAY_MILLIS,
                            id -> apply().onFailure(fault ->
                                    LOG.warn("The commit log could not be applied yet: {}", fault.getMessage())));
        }
        return bytes;
    }

    /** Before a stop, so that the tables are whole for other programs that read them. */
    Future<Void> applyOwn() {
        synchronized (this) {
            if (bytes == 0) {
                return Future.succeededFuture();
            }
        }
        return apply().onFailure(fault -> LOG.warn(
                        "The commit log could not be applied before the stop; the next start applies it: {}",
                        fault.getMessage()))
                .otherwiseEmpty();
    }

    /** Callers share a round until it begins. */
    private Future<Void> apply() {
        Promise<Void> round = Promise.promise();
        Future<Void> earlier;
        synchronized (this) {
            if (waiting != null) {
                return waiting;
            }
            earlier = latest;
            latest = round.future();
            waiting = latest;
        }
        earlier.onComplete(over -> {
            begin();
            database.transaction(this::applyAll).<Void>mapEmpty().onComplete(round);
        });
        return round.future();
    }

    private synchronized void begin() {
        database.vertx().cancelTimer(timer);
        timer = -1;
        bytes = 0;
        waiting = null;
    }

    /** In one transaction, so that the tables never hold a part of a commit. Answers how many slices that took. */
    private int applyAll(Statements to) throws SQLException {
        Map<Long, Long> lastBySlice = new TreeMap<>();
        long offset = 0;
        for (var entry : to.list(SIZES, row -> Map.entry(row.getLong(1), row.getLong(2)))) {
            lastBySlice.put(offset / MOST_BYTES, entry.getKey());
            offset += entry.getValue();
        }
        for (long last : lastBySlice.values()) {
            applySlice(to, last);
        }
        return lastBySlice.size();
    }

    private void applySlice(Statements from, long last) throws SQLException {
        NavigableMap<Long, byte[]> entries = new TreeMap<>();
        from.list(Sql.of(TAKE, last), row -> entries.put(row.getLong(1), row.getBytes(2)) == null);
        NetChanges changes = new NetChanges();
        while (!entries.isEmpty()) {
            Map.Entry<Long, byte[]> entry = entries.pollFirstEntry();
            List<Map.Entry<Change, @Nullable Object[]>> rows = new ArrayList<>();
            List<Renames> renames = new ArrayList<>();
            try {
                // An entry counts whole or not at all.
                LogEntries.read(entry.getValue(), (change, row) -> {
                    Object key = requireNonNull(row[0], "a row has no key");
                    if (change == Change.RENAMED) {
                        renames.add(Values.read((String) key, Renames.class));
                    } else {
                        rows.add(Map.entry(change, row));
                    }
                });
            } catch (IOException | RuntimeException fault) {
                setAside(from, Unreadable.of("commit_log " + entry.getKey(), fault), entry.getValue());
                continue;
            }
            for (Renames next : renames) {
                write(from, changes);
                changes = new NetChanges();
                new HistoryMoves(database).begin(from, next);
            }
            for (Map.Entry<Change, @Nullable Object[]> row : rows) {
                changes.add(row.getKey(), row.getValue());
            }
        }
        write(from, changes);
    }

    private void write(Statements to, NetChanges changes) throws SQLException {
        changes.write(to);
        tally(to, changes.tallies());
    }

    /** It would otherwise block every commit behind it, for good. */
    private static void setAside(Statements to, Unreadable entry, byte[] body) throws SQLException {
        entry.log();
        Committer.write(to, entry.documents(Base64.getEncoder().encodeToString(body)));
    }

    private void tally(Statements to, Tallies tallies) throws SQLException {
        if (tallies.isEmpty()) {
            return;
        }
        // Readers add the open tallies to the kept ones, so folding is never needed for a right answer.
        if (tallies.latestQuarter() != foldedQuarter) {
            for (String sql : Tallies.FOLD) {
                to.kept(sql).executeUpdate();
            }
            foldedQuarter = tallies.latestQuarter();
        }
        to.write(Tallies.ADD, tallies.rows());
    }
}
