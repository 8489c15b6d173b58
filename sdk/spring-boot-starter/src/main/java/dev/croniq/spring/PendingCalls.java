package dev.croniq.spring;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;

/** The calls that were committed, and that the leader has yet to carry out. */
record PendingCalls(String schema) {
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Duration PAUSE = Duration.ofMillis(3);

    /** So that a look at a task shows what was done to it just before. */
    void await(DataSource database, String jobKey, String taskId) {
        long start = System.nanoTime();
        while (any(database, jobKey, taskId)
                && System.nanoTime() - start < PATIENCE.toNanos()
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    private boolean any(DataSource database, String jobKey, String taskId) {
        String sql = "SELECT FROM \"%s\".croniq_inbox WHERE task_id = ? AND job_key = ? LIMIT 1"
                .formatted(schema.replace("\"", "\"\""));
        try (Connection connection = database.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setString(1, taskId);
            statement.setString(2, jobKey);
            try (ResultSet rows = statement.executeQuery()) {
                boolean found = rows.next();
                if (!connection.getAutoCommit()) {
                    connection.rollback();
                }
                return found;
            }
        } catch (SQLException e) {
            throw new IllegalStateException("cannot look the task up: " + e.getMessage(), e);
        }
    }
}
