package dev.croniq.store.sql;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.net.NetClientOptions;
import io.vertx.jdbcclient.JDBCConnectOptions;
import io.vertx.jdbcclient.impl.FakeDriver;
import io.vertx.jdbcclient.impl.FakeSqlConnectOptions;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.PoolOptions;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** The connections of a store: a pool of readers, the writer of commits, and the writer of everything else. */
final class Database {
    private static final int READERS = 4;
    /** The pool drops a dead connection a moment after it fails, and may lend it again before that. */
    private static final int RETRIES = 2 * READERS;

    private static final long RETRY_PAUSE_MILLIS = 10;

    private static final int READER_IDLE_SECONDS = 60;
    private static final int READER_WAIT_SECONDS = 10;

    private final Vertx vertx;
    private final Dialect dialect;
    private final Pool readers;
    private final Writer commits;
    private final Writer others;
    private volatile Schema schema = Schema.LATEST;

    Database(Vertx vertx, Backend backend) {
        this.vertx = vertx;
        dialect = backend.dialect();
        readers = pool(
                vertx,
                backend::connectReader,
                backend.readers().setExtraConfig(PlainDecoder.config()),
                new PoolOptions()
                        .setMaxSize(READERS)
                        .setIdleTimeout(READER_IDLE_SECONDS)
                        .setConnectionTimeout(READER_WAIT_SECONDS));
        commits = new Writer(vertx, backend);
        others = backend.hasOneWriter() ? commits : new Writer(vertx, backend);
    }

    Vertx vertx() {
        return vertx;
    }

    Dialect dialect() {
        return dialect;
    }

    /** The one that the store was opened on, which is an older one only for a command that reads. */
    Schema schema() {
        return schema;
    }

    void opened(Schema found) {
        schema = found;
    }

    /** Comes first in every transaction that writes. A migration then waits for its end. */
    Future<Void> checkSchema(Session session) {
        return session.list(Sql.of(Schema.VERSION), row -> row.getInteger(0))
                .map(found -> {
                    schema.require(found.get(0));
                    return found;
                })
                .mapEmpty();
    }

    Writer commits() {
        return commits;
    }

    Writer others() {
        return others;
    }

    <T> Future<List<T>> list(Sql sql, Function<Row, T> mapper) {
        return list(new Sql(schema.adapt(sql.text()), sql.arguments()), mapper, RETRIES)
                .recover(Futures::failed);
    }

    <T> Future<Optional<T>> find(Sql sql, Function<Row, T> mapper) {
        return list(sql, mapper).map(found -> found.stream().findFirst());
    }

    Future<Long> count(Sql sql) {
        return list(sql, row -> row.getLong(0)).map(counts -> counts.get(0));
    }

    <T> Future<T> transaction(Function<Session, Future<T>> work) {
        return others.transaction(session -> checkSchema(session).compose(same -> work.apply(session)));
    }

    /** For work that must not queue behind slow reads or password hashes. */
    WorkerExecutor threadFor(String purpose) {
        return vertx.createSharedWorkerExecutor(
                "croniq-" + purpose + "-" + Integer.toHexString(System.identityHashCode(this)), 1);
    }

    /** Answers how many rows changed. */
    Future<Integer> update(Sql sql) {
        return transaction(session -> session.update(new Sql(schema.adapt(sql.text()), sql.arguments())));
    }

    /** The name of the executions table, with the index to use where the database needs to be told. */
    String executionsVia(String index) {
        return dialect.needsIndexHints() ? "executions INDEXED BY " + index : "executions";
    }

    Future<Void> close() {
        return commits.close().eventually(others::close).eventually(readers::close);
    }

    /** As {@code JDBCPool.pool}, which takes either the options or a source of connections, but not both. */
    static Pool pool(Vertx vertx, Callable<Connection> source, JDBCConnectOptions options, PoolOptions limits) {
        return new FakeDriver(source)
                .createPool(
                        vertx,
                        () -> Future.succeededFuture(new FakeSqlConnectOptions(options)),
                        limits,
                        new NetClientOptions(),
                        null);
    }

    /** A pool that is closed or out of connections says so in its own ways, which callers would take for a bug. */
    static Future<SqlConnection> connection(Pool pool) {
        return Future.succeededFuture()
                .compose(start -> pool.getConnection())
                .recover(failure -> Future.failedFuture(
                        failure instanceof SQLException
                                ? failure
                                : new SQLException("no connection: " + failure.getMessage(), failure)));
    }

    /** After a restart of the database every pooled connection is dead, and each is dropped as it fails. */
    private <T> Future<List<T>> list(Sql sql, Function<Row, T> mapper, int retries) {
        return connection(readers)
                .compose(connection -> new Session(connection, dialect)
                        .list(sql, mapper)
                        .eventually(connection::close)
                        .recover(failure -> retries > 0 && isDisconnect(failure)
                                ? vertx.timer(RETRY_PAUSE_MILLIS).compose(paused -> list(sql, mapper, retries - 1))
                                : Future.failedFuture(failure)));
    }

    private static boolean isDisconnect(Throwable failure) {
        return failure instanceof SQLException e
                && e.getSQLState() != null
                && e.getSQLState().matches("08.*|57P.*|25P03");
    }
}
