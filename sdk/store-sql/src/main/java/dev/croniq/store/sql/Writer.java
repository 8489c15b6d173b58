package dev.croniq.store.sql;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.jdbcclient.JDBCConnectOptions;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.PoolOptions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection for writing, lent to one task at a time. After any failure the connection is closed, which rolls back
 * whatever was open, and the next task gets a new one. That is all the recovery that a full disk or a restart needs.
 */
final class Writer {
    private final Vertx vertx;
    private final Backend backend;

    private final Deque<Runnable> urgent = new ArrayDeque<>();
    private final Deque<Runnable> ordinary = new ArrayDeque<>();
    private boolean busy;
    private boolean closed;

    // Only the task whose turn it is touches these.
    private @Nullable Pool pool;
    private @Nullable Session session;
    private volatile @Nullable Statements jdbc;

    Writer(Vertx vertx, Backend backend) {
        this.vertx = vertx;
        this.backend = backend;
    }

    /** Runs the task next, on the JDBC connection itself. The others are not starved, since a scheduler has one commit in flight at a time. */
    <T> Future<T> urgently(Function<Statements, Future<T>> task) {
        return onJdbc(urgent, task);
    }

    <T> Future<T> inTurn(Function<Statements, Future<T>> task) {
        return onJdbc(ordinary, task);
    }

    <T> Future<T> transaction(Function<Session, Future<T>> work) {
        return transaction(Future::succeededFuture, work);
    }

    /** @param check runs in the same turn, before the transaction begins */
    <T> Future<T> transaction(Supplier<Future<Void>> check, Function<Session, Future<T>> work) {
        return enqueue(
                ordinary,
                () -> check.get().compose(passed -> beginOrReconnect()).compose(open -> committed(open, work)));
    }

    /** A transaction with no limit on its time. Its connection serves nothing else. */
    <T> Future<T> migration(Function<Session, Future<T>> work) {
        Callable<Backend> liftLimits = () -> {
            backend.prepareMigration(requireNonNull(jdbc).connection);
            return backend;
        };
        return enqueue(
                ordinary,
                () -> disconnect()
                        .compose(gone -> connect())
                        .compose(open -> vertx.executeBlocking(liftLimits, false))
                        .compose(lifted -> begin())
                        .compose(open -> committed(open, work))
                        .eventually(this::disconnect));
    }

    /** Lets the tasks that are waiting finish first. */
    Future<Void> close() {
        Future<Void> done = enqueue(ordinary, this::disconnect);
        synchronized (this) {
            closed = true;
        }
        return done.otherwiseEmpty();
    }

    private static <T> Future<T> committed(Session open, Function<Session, Future<T>> work) {
        return work.apply(open).compose(result -> open.run("COMMIT").map(result));
    }

    private <T> Future<T> onJdbc(Deque<Runnable> queue, Function<Statements, Future<T>> task) {
        return enqueue(queue, () -> connect().compose(open -> task.apply(requireNonNull(jdbc))));
    }

    private <T> Future<T> enqueue(Deque<Runnable> queue, Supplier<Future<T>> task) {
        Promise<T> result = Promise.promise();
        boolean idle;
        synchronized (this) {
            if (closed) {
                return Futures.failed(new SQLException("the store is closed"));
            }
            queue.add(() -> Future.succeededFuture()
                    .compose(start -> task.get())
                    .recover(failure -> disconnect().transform(gone -> Futures.failed(failure)))
                    .onComplete(outcome -> {
                        // Before the caller hears, or its next commit would always be ahead of the other tasks.
                        next();
                        result.handle(outcome);
                    }));
            idle = !busy;
            busy = true;
        }
        Future<T> answer = Futures.forCaller(vertx, result.future());
        if (idle) {
            next();
        }
        return answer;
    }

    private void next() {
        Runnable task;
        synchronized (this) {
            task = urgent.isEmpty() ? ordinary.poll() : urgent.poll();
            busy = task != null;
        }
        if (task != null) {
            task.run();
        }
    }

    /** The connection may have died while it was idle. Nothing is written yet, so a second try is safe. */
    private Future<Session> beginOrReconnect() {
        return session == null ? begin() : begin().recover(stale -> disconnect().compose(gone -> begin()));
    }

    private Future<Session> begin() {
        return connect().compose(open -> open.run(backend.dialect().begin()).map(open));
    }

    private Future<Session> connect() {
        if (session == null) {
            pool = Database.pool(vertx, this::openJdbc, new JDBCConnectOptions(), new PoolOptions().setMaxSize(1));
            return Database.connection(pool).map(connection -> {
                session = new Session(connection, backend.dialect());
                return session;
            });
        }
        try {
            return requireNonNull(jdbc).connection.isClosed()
                    ? disconnect().compose(gone -> connect())
                    : Future.succeededFuture(session);
        } catch (SQLException e) {
            return Future.failedFuture(e);
        }
    }

    /** The Vert.x client has no public way to reach the connection beneath it, so it is noted on its way in. */
    private Connection openJdbc() throws SQLException {
        Connection connection = backend.connectWriter();
        jdbc = new Statements(connection, backend.dialect());
        return connection;
    }

    private Future<Void> disconnect() {
        Pool oldPool = pool;
        Session oldSession = session;
        pool = null;
        session = null;
        Future<Void> returned = oldSession == null
                ? Future.succeededFuture()
                : oldSession.connection().close();
        return returned.transform(any -> oldPool == null ? Future.<Void>succeededFuture() : oldPool.close())
                .otherwiseEmpty();
    }
}
