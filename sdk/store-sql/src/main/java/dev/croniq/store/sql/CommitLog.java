package dev.croniq.store.sql;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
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

    /** Bounds the memory of one transaction, and the time for which it holds the writer. */
    private static final long MOST_BYTES = 8 << 20;

    private static final Sql ANY = Sql.of("SELECT seq FROM commit_log ORDER BY seq LIMIT 1");
    private static final String SIZES = "SELECT seq, length(body) FROM commit_log ORDER BY seq";
    private static final String TAKE = "DELETE FROM commit_log WHERE seq <= ? RETURNING seq, body";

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

    /** Holds commits back while they outrun the rounds, and fails them if the rounds fail. */
    Future<Void> room() {
        Future<Void> earlier;
        synchronized (this) {
            if (bytes < MOST_BYTES) {
                return Future.succeededFuture();
            }
            earlier = latest;
        }
        applySoon();
        return Futures.forCaller(database.vertx(), earlier);
    }

    synchronized void added(long size) {
        bytes += size;
        if (timer < 0) {
            timer = database.vertx().setTimer(DELAY_MILLIS, id -> applySoon());
        }
    }

    /** Leaves the tables whole for other programs that read them. */
    Future<Void> close() {
        synchronized (this) {
            if (bytes == 0) {
                return Future.succeededFuture();
            }
        }
        return apply().otherwiseEmpty();
    }

    private void applySoon() {
        apply().onFailure(fault -> LOG.warn("The commit log could not be applied yet: {}", fault.getMessage()));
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
            Futures.repeat(() -> database.jdbcTransaction(this::applyOldest)).onComplete(round);
        });
        return round.future();
    }

    private synchronized void begin() {
        database.vertx().cancelTimer(timer);
        timer = -1;
        bytes = 0;
        waiting = null;
    }

    /** Answers whether it left some. */
    private boolean applyOldest(Statements to) throws SQLException, IOException {
        long last = 0;
        boolean more;
        try (ResultSet sizes = to.prepare(SIZES).executeQuery()) {
            for (long size = 0; (more = sizes.next()) && size < MOST_BYTES; size += sizes.getLong(2)) {
                last = sizes.getLong(1);
            }
        }
        PreparedStatement take = to.prepare(TAKE);
        take.setLong(1, last);
        NavigableMap<Long, byte[]> entries = new TreeMap<>();
        try (ResultSet taken = take.executeQuery()) {
            while (taken.next()) {
                entries.put(taken.getLong(1), taken.getBytes(2));
            }
        }
        NetChanges changes = new NetChanges();
        while (!entries.isEmpty()) {
            LogEntries.read(entries.pollFirstEntry().getValue(), changes::add);
        }
        changes.write(to);
        tally(to, changes.tallies());
        return more;
    }

    private void tally(Statements to, Tallies tallies) throws SQLException {
        if (tallies.isEmpty()) {
            return;
        }
        // Readers add the open tallies to the kept ones, so folding is never needed for a right answer.
        if (tallies.latestQuarter() != foldedQuarter) {
            for (String sql : Tallies.FOLD) {
                to.prepare(sql).executeUpdate();
            }
            foldedQuarter = tallies.latestQuarter();
        }
        to.write(Tallies.ADD, tallies.rows());
    }
}
