package dev.croniq.store.sql;

import java.util.List;

/**
 * The SQL of a database that several kernels can share.
 *
 * @param now an expression for the database's time, in milliseconds since the epoch
 * @param session an expression for the number of this connection
 * @param connected a condition: the connection whose number is in the column {@code session} is still open
 * @param beforeReports sets up the connection that reports
 * @param beforeTakeover statements that free the leader's row from a frozen holder, and limit the wait for it
 */
public record Sharing(
        String now, String session, String connected, String beforeReports, List<String> beforeTakeover) {}
