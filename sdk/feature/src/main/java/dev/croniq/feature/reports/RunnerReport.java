package dev.croniq.feature.reports;

/** @param inflight how many attempts it holds */
public record RunnerReport(RunnerProfile profile, Status status, int inflight) {
    public enum Status {
        ONLINE,
        /** Silent for half a lease. */
        STALE,
        /** Silent for a whole lease. */
        DEAD
    }
}
