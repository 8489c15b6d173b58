package dev.croniq.spring;

import java.sql.Connection;
import java.sql.SQLException;
import org.springframework.transaction.support.TransactionSynchronization;

/**
 * Commits a change that was made in somebody's {@code afterCommit}. The transaction looks open there, and no commit
 * follows unless the pool turns auto-commit back on.
 */
final class LateCommit implements TransactionSynchronization {
    private final Connection connection;
    private boolean inTime;

    LateCommit(Connection connection) {
        this.connection = connection;
    }

    @Override
    public void beforeCompletion() {
        inTime = true;
    }

    @Override
    public void afterCompletion(int status) {
        try {
            if (!inTime && status == STATUS_COMMITTED && !connection.getAutoCommit()) {
                connection.commit();
            }
        } catch (SQLException e) {
            throw Transactions.failed(e);
        }
    }
}
