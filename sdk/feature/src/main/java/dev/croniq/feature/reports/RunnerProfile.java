package dev.croniq.feature.reports;

import dev.croniq.plugin.operations.Caller;
import dev.croniq.runner.common.Glob;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is stored about a runner.
 *
 * @param clientId the client that owns the runner id
 * @param title that client's; null if it has not polled since clients could name their runner ids
 * @param deposedInstanceId the process that last lost the id to a newer one
 * @param jobKeys the globs that it asks for; null means every job
 * @param allowedJobKeys the globs to which its client is limited; none means every job
 * @param stopped its last process said that it was leaving
 * @param drained it is given no work, until somebody resumes it
 */
@RecordBuilder
public record RunnerProfile(
        String id,
        @Nullable String clientId,
        @Nullable Title title,
        @Nullable String instanceId,
        @Nullable String deposedInstanceId,
        List<String> capabilities,
        List<String> tags,
        int maxInflight,
        @Nullable List<String> jobKeys,
        List<String> allowedJobKeys,
        @Nullable String bootId,
        Instant lastSeenAt,
        boolean stopped,
        boolean drained)
        implements RunnerProfileBuilder.With {

    public Title heldBy() {
        if (title != null) {
            return title;
        }
        return allowedJobKeys.isEmpty() ? Title.UNLIMITED : Title.KEPT;
    }

    /** A limited caller sees its own runners, and those that could take one of its jobs. */
    public boolean isShownTo(Caller caller) {
        return caller.jobKeys().isEmpty()
                || caller.id().equals(clientId)
                || caller.teamOfRunner(id) != null
                || ((allowedJobKeys.isEmpty() || allowedJobKeys.stream().anyMatch(caller::touches))
                        && (jobKeys == null || jobKeys.stream().anyMatch(caller::touches)));
    }

    /** A runner that is not the caller's alone may hold attempts of any job. */
    public void requireManagedBy(Caller caller) {
        boolean ofItsTeam = caller.teamOfRunner(id) != null
                && !allowedJobKeys.isEmpty()
                && Glob.coverAll(caller.jobKeys(), allowedJobKeys);
        if (!ofItsTeam && !caller.id().equals(clientId)) {
            caller.requireAllJobs();
        }
    }

    /** The title that the runner has after this poll. */
    public Title titleAfter(String pollingClientId, Title shown) {
        boolean keeps =
                shown == Title.FIRST_COME && pollingClientId.equals(clientId) && (title == null || title == Title.KEPT);
        return keeps ? Title.KEPT : shown;
    }
}
