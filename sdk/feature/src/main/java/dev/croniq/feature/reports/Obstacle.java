package dev.croniq.feature.reports;

/**
 * What keeps a job's next execution from starting.
 *
 * @param sentence says so to a person, such as "no runner has the capability gpu"
 */
public record Obstacle(Cause cause, String sentence) {
    public enum Cause {
        MAINTENANCE,
        JOB_LIMIT,
        RATE_LIMIT,
        GROUP_LIMIT,
        /** Its command needs a value that the server lacks. */
        MISSING_SECRET,
        PINNED_RUNNER_AWAY,
        /** Only a runner that is drained could take it. */
        RUNNER_DRAINED,
        /** No runner that is online may take the job. */
        NO_RUNNER,
        /** Runners may take it, and none has room. */
        RUNNERS_BUSY
    }
}
