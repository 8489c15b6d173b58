package dev.croniq.plugin.operations;

import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Running a job for planned times in the past. */
public interface Backfills {
    /** A job has one backfill at a time. */
    @Api(route = "POST /v1/jobs/{job_key}/backfill", scope = "jobs:trigger", creates = true)
    Future<BackfillView> start(Caller caller, Start request);

    /** Runs a job and the steps that follow it again for one round of their chain, as a backfill of one slot. */
    @Api(route = "POST /v1/jobs/{job_key}/rerun", scope = "jobs:trigger", creates = true)
    Future<RerunView> rerun(Caller caller, Rerun request);

    /** Newest first. */
    @Api(route = "GET /v1/jobs/{job_key}/backfills", scope = "executions:read")
    Future<List<BackfillView>> list(Caller caller, Jobs.Key request);

    @Api(route = "GET /v1/backfills/{id}", scope = "executions:read", jobs = Api.JobRule.FILTERED)
    Future<BackfillView> get(Caller caller, Id request);

    /** Starts no more slots, and cancels those that have started. */
    @Api(route = "POST /v1/backfills/{id}/cancel", scope = "executions:cancel", jobs = Api.JobRule.FILTERED)
    Future<BackfillView> cancel(Caller caller, Id request);

    /**
     * @param from included, as is {@code to}
     * @param force also runs slots that succeeded, and those older than the kept history
     * @param parallel how many slots run at once; 2 unless given
     */
    record Start(
            String jobKey,
            Instant from,
            Instant to,
            @Nullable Boolean dryRun,
            @Nullable Boolean force,
            @Nullable Integer parallel) {}

    record Id(UUID id) {}

    /** @param at the job's planned time in that round; the newest round unless given */
    record Rerun(
            String jobKey, @Nullable Instant at, @Nullable Boolean dryRun) {}

    /**
     * @param runs what runs if nothing fails, in running order
     * @param onFailure the steps that run only if another fails
     * @param leftOut the steps that follow the job and will not run, each with the reason
     * @param backfill null in a dry run
     */
    record RerunView(
            Instant at,
            List<RerunStep> runs,
            List<RerunStep> onFailure,
            List<RerunStep> leftOut,
            @Nullable BackfillView backfill)
            implements Api.MaybeCreated {
        @Override
        public boolean created() {
            return backfill != null;
        }
    }

    record RerunStep(
            String jobKey,
            @Nullable Instant scheduledFor,
            @Nullable String note) {}

    /**
     * @param id null in a dry run
     * @param total how many slots it runs
     * @param leftOut how many others succeeded before, or are unfinished
     * @param failedSlots the first hundred that failed
     * @param heldBy the jobs whose pause holds it
     * @param slots in a dry run, the first hundred
     */
    record BackfillView(
            @Nullable UUID id,
            String jobKey,
            Instant from,
            Instant to,
            State state,
            int parallel,
            int total,
            int leftOut,
            int running,
            int succeeded,
            int failed,
            List<Instant> failedSlots,
            List<String> heldBy,
            List<Instant> slots,
            String createdBy,
            Instant createdAt,
            @Nullable Instant endedAt)
            implements Api.MaybeCreated {
        @Override
        public boolean created() {
            return id != null;
        }
    }

    enum State {
        DRY_RUN,
        RUNNING,
        /** Every slot has run, whatever its result. */
        COMPLETED,
        CANCELLED
    }
}
