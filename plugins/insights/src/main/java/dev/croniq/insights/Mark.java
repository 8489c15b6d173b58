package dev.croniq.insights;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a job's failures, or of its dropped fires, that no success has ended yet. It is stored.
 *
 * @param runnerId set for the failures of a job that runs on each host, since one host's success mends no other
 * @param last when the newest of them happened, of which {@code detail} and {@code executionId} tell
 * @param failedFor the planned time of the newest failure, if it is known
 */
record Mark(
        Kind kind,
        String jobKey,
        @Nullable String runnerId,
        Instant since,
        Instant last,
        String detail,
        @Nullable UUID executionId,
        @Nullable Instant failedFor) {

    enum Kind {
        FAILED,
        DROPPED
    }

    String id() {
        return kind + " " + jobKey + (runnerId == null ? "" : " " + runnerId);
    }

    Mark of(String otherKey) {
        return new Mark(kind, otherKey, runnerId, since, last, detail, executionId, failedFor);
    }

    Mark continuing(Mark earlier) {
        return new Mark(kind, jobKey, runnerId, earlier.since, last, detail, executionId, failedFor);
    }
}
