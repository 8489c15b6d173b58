package dev.croniq.store.sql;

import dev.croniq.runner.common.Threads;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * One connection for writing and its thread, lent to one task at a time. After any failure the connection is closed, which
 * rolls back whatever was open, and the next task gets a new one. That is all the recovery that a full disk or a restart
 * needs.
 */
final class Writer {
    private final Vertx vertx;
    private final Statements statements;
    private final ExecutorService thread;

    private final Deque<Runnable> urgent = new ArrayDeque<>();
    private final Deque<Runnable> ordinary = new ArrayDeque<>();
    private boolean lastWasUrgent;

    Writer(Vertx vertx, String purpose, Statements statements) {
        this.vertx = vertx;
        this.statements = statements;
        thread = Executors.newSingleThreadExecutor(Threads.daemons("croniq-" + purpose));
    }

    /** Runs the task ahead of the others. */
    <T> Future<T> urgently(Statements.Task<T> task) {
        return enqueue(urgent, task);
    }

    <T> Future<T> inTurn(Statements.Task<T> task) {
        return enqueue(ordinary, task);
    }

    /** Lets the tasks that are waiting finish first. */
    synchronized Future<Void> close() {
        Future<Boolean> done = inTurn(Statements::disconnect);
        thread.shutdown();
        return done.<Void>mapEmpty().otherwiseEmpty();
    }

    private synchronized <T> Future<T> enqueue(Deque<Runnable> queue, Statements.Task<T> task) {
        if (thread.isShutdown()) {
            return Futures.failed(new SQLException("the store is closed"));
        }
        Promise<T> result = Promise.promise();
        queue.add(() -> run(task).onComplete(result));
        thread.execute(() -> next().run());
        return Futures.forCaller(vertx, result.future());
    }

    /** Never two urgent ones in a row while others wait, or a busy scheduler would starve those. */
    private synchronized Runnable next() {
        lastWasUrgent = ordinary.isEmpty() || (!urgent.isEmpty() && !lastWasUrgent);
        return lastWasUrgent ? urgent.remove() : ordinary.remove();
    }

    private <T> Future<T> run(Statements.Task<T> task) {
        try {
            statements.forgetIfClosed();
            return Future.succeededFuture(task.run(statements));
        } catch (Throwable failure) {
            statements.disconnect();
            return Futures.failed(failure);
        }
    }
}
