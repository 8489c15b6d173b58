package dev.croniq.bench;

import java.sql.Connection;

/** What the workloads need from a scheduler. Every handler only calls {@link Probe}. */
interface Peer {
    /** Stores one-off executions numbered from {@code firstId}, due now, through the batch API when count is above 1. */
    void enqueue(long firstId, int count) throws Exception;

    /** Stores a one-off execution as part of the caller's transaction on PostgreSQL. */
    default void enqueueIn(Connection transaction, long id) {
        throw new UnsupportedOperationException("this contender is not measured with transactions");
    }

    /** Stores recurring jobs that share one six-field cron expression. */
    void addRecurring(int count, String cron) throws Exception;

    /** Refreshes the planner's statistics after a bulk load, for those who need it. */
    void analyze() throws Exception;

    /** Returns once the scheduler is running. */
    void start() throws Exception;

    /** One-off executions whose completion is not committed yet, asked of the store itself. */
    long unfinished() throws Exception;

    /** Before a restart, for a scheduler that would otherwise take its own last process for a live leader. */
    default void stop() {}

    /** From the launch of the scheduler's JVM until it ran. Ask as soon as {@link #start} returns. */
    default long startUpMillis() {
        return System.currentTimeMillis() - Long.getLong("launchedAt");
    }

    /** The process that holds the scheduler. */
    default ProcessHandle process() {
        return ProcessHandle.current();
    }
}
