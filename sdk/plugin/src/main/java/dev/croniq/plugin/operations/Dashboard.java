package dev.croniq.plugin.operations;

import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.model.Execution;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Definitions and history joined, so that a page needs one small answer however many jobs there are. */
@ProvidedBy("insights")
public interface Dashboard {
    /** One page of jobs, each with what is wrong with it and its recent results. */
    @Api(route = "GET /v1/dashboard/jobs", scope = "jobs:read", jobs = Api.JobRule.OWN_CHECK)
    Future<JobPage> jobs(Caller caller, JobQuery request);

    @Api(route = "GET /v1/dashboard/overview", scope = "executions:read", jobs = Api.JobRule.FILTERED)
    Future<Overview> overview(Caller caller, Operation.None request);

    /** As {@code /health}, for the caller's own jobs and runners. */
    @Api(route = "GET /v1/dashboard/load", scope = "executions:read", jobs = Api.JobRule.FILTERED)
    Future<Server.Health> load(Caller caller, Operation.None request);

    /** Jobs come by key, but those that need attention by gravity, and upcoming ones by their next fire. */
    enum Show {
        ATTENTION,
        RUNNING,
        UPCOMING,
        PAUSED
    }

    /** @param search a part of the key, the description or a tag, in any letter case */
    record JobQuery(
            @Nullable String jobKey,
            @Nullable String search,
            @Nullable String tag,
            @Nullable String source,
            @Nullable String team,
            @Nullable Show show,
            @Nullable Integer offset,
            @Nullable Integer limit) {}

    /** @param total how many match, on all pages */
    record JobPage(int total, List<JobRow> jobs) {}

    /**
     * @param recent newest first
     * @param backfillable whether it has times of its own that Croniq runs
     * @param follows the jobs after which it runs, as a step of a chain
     */
    record JobRow(
            Jobs.JobView job,
            String timezone,
            @Nullable Trouble trouble,
            List<Result> recent,
            boolean backfillable,
            List<String> follows) {}

    /** The gravest of a job's cases in {@link Attention}. */
    record Trouble(Kind kind, String detail, @Nullable Instant since, String remedy) {
        /** The gravest first. */
        public enum Kind {
            BROKEN,
            NO_RUNNER,
            OVERDUE,
            FAILING,
            HOSTS_LEFT_OUT,
            DROPPED_FIRES,
            OVERLONG
        }
    }

    record Result(
            UUID id,
            Execution.State state,
            Instant scheduledFor,
            @Nullable Long durationMs) {}

    record Overview(int jobs, long paused, List<Quarter> timeline) {}

    /** The results of a quarter of an hour, and the fires that are still to come in it. */
    record Quarter(Instant start, long ok, long err, long planned) {}
}
