package dev.croniq.feature.reports;

/**
 * @param silent for a whole lease, whether or not it had stopped cleanly
 * @param inflight how many attempts it holds
 */
public record RunnerReport(RunnerProfile profile, Status status, boolean silent, int inflight) {
    public RunnerReport withInflight(int inflight) {
        return new RunnerReport(profile, status, silent, inflight);
    }

    public enum Status {
        ONLINE,
        /** Silent for half a lease. */
        STALE,
        /** It said that it was leaving. */
        STOPPED,
        /** Silent for a whole lease. */
        DEAD
    }
}
