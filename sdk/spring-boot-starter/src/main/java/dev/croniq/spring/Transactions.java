package dev.croniq.spring;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** Ties a change to the present Spring transaction. The application may have neither spring-tx nor spring-jdbc. */
final class Transactions {
    private static final boolean HAS_TRANSACTIONS =
            has("org.springframework.transaction.support.TransactionSynchronization");
    private static final boolean HAS_JDBC = has("org.springframework.jdbc.datasource.DataSourceUtils");

    private Transactions() {}

    /** With no transaction it is SQL too, since a call could overtake a change that was committed before it. */
    static void join(DataSource database, Consumer<Connection> change) {
        DataSource target = HAS_JDBC ? Jdbc.target(database) : database;
        try {
            if (HAS_JDBC && isActive() && Jdbc.joins(target, change)) {
                return;
            }
        } catch (SQLException e) {
            throw failed(e);
        }
        onceCommitted(() -> alone(target, change));
    }

    /** At once, if there is no transaction. */
    static void onceCommitted(Runnable change) {
        if (isActive()) {
            AfterCommit.register(change);
        } else {
            change.run();
        }
    }

    /** PostgreSQL would refuse the statement, so every other store does too, and a test shows it. */
    static void requireWritable() {
        if (isActive() && TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
            throw new IllegalStateException("cannot enqueue in a read-only transaction");
        }
    }

    /** A {@code @TransactionalEventListener} runs where a transaction still counts as active, but takes nothing more. */
    private static boolean isActive() {
        return HAS_TRANSACTIONS
                && TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.isSynchronizationActive();
    }

    private static void alone(DataSource database, Consumer<Connection> change) {
        try (Connection connection = database.getConnection()) {
            change.accept(connection);
            if (!connection.getAutoCommit()) {
                connection.commit();
            }
        } catch (SQLException e) {
            throw failed(e);
        }
    }

    static IllegalStateException failed(SQLException cause) {
        return new IllegalStateException("cannot enqueue: " + cause.getMessage(), cause);
    }

    private static boolean has(String className) {
        return ClassUtils.isPresent(className, Transactions.class.getClassLoader());
    }

    private static final class Jdbc {
        /** Spring's transaction managers know a data source by what is behind this proxy. */
        static DataSource target(DataSource database) {
            return database instanceof TransactionAwareDataSourceProxy proxy
                    ? requireNonNull(proxy.getTargetDataSource())
                    : database;
        }

        /** False if the transaction is one of another database. */
        static boolean joins(DataSource database, Consumer<Connection> change) throws SQLException {
            if (!TransactionSynchronizationManager.hasResource(database)) {
                return false;
            }
            Connection connection = DataSourceUtils.getConnection(database);
            try {
                if (connection.getAutoCommit()) {
                    return false;
                }
                change.accept(connection);
                TransactionSynchronizationManager.registerSynchronization(new LateCommit(connection));
                return true;
            } finally {
                DataSourceUtils.releaseConnection(connection, database);
            }
        }
    }
}
