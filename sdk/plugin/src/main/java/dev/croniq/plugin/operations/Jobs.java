package dev.croniq.plugin.operations;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.RetryPolicy;
import dev.croniq.plugin.model.Skip;
import io.soabase.recordbuilder.core.RecordBuilder;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Jobs, whether the Croniqfile or the API defines them. Those of the Croniqfile can only be paused and resumed. */
public interface Jobs {
    /** By key. */
    @Api(route = "GET /v1/jobs", scope = "jobs:read")
    Future<List<JobView>> list(Caller caller, Operation.None request);

    @Api(route = "GET /v1/jobs/{job_key}", scope = "jobs:read")
    Future<JobView> get(Caller caller, Key request);

    @Api(route = "POST /v1/jobs", scope = "jobs:write", creates = true)
    Future<JobView> create(Caller caller, Save request);

    @Api(route = "PUT /v1/jobs/{job_key}", scope = "jobs:write")
    Future<JobView> update(Caller caller, Save request);

    /** Its schedules and state go too. Its history stays. */
    @Api(route = "DELETE /v1/jobs/{job_key}", scope = "jobs:write")
    Future<Void> delete(Caller caller, Key request);

    @Api(route = "POST /v1/jobs/{job_key}/activate", scope = "jobs:write")
    Future<JobView> activate(Caller caller, Activate request);

    @Api(route = "POST /v1/jobs/{job_key}/deactivate", scope = "jobs:write")
    Future<JobView> deactivate(Caller caller, Key request);

    /** Creates a job with one schedule, or changes what the request names and nothing else. */
    @Api(route = "POST /v1/jobs/register", scope = "jobs:register", creates = true)
    Future<Registered> register(Caller caller, Register request);

    @Api(route = "GET /v1/jobs/states", scope = "jobs:read")
    Future<List<Standing>> states(Caller caller, Operation.None request);

    /** Newest first. */
    @Api(route = "GET /v1/jobs/{job_key}/skips", scope = "jobs:read")
    Future<List<Skip>> skips(Caller caller, Skips request);

    /** The most used first. */
    @Api(route = "GET /v1/tags", scope = Api.ANY)
    Future<List<TagCount>> tags(Caller caller, Tags request);

    record Key(String jobKey) {}

    /** @param at the first time at which the job may fire again; null means now */
    record Activate(String jobKey, @Nullable Instant at) {}

    /**
     * An absent field keeps its value, and {@code null} restores its default. Durations may be {@code none}.
     *
     * @param maxRetries all attempts, the first included
     * @param command only an admin may set it
     * @param externalGrace makes it a job that runs elsewhere, and reports by pings
     */
    @RecordBuilder
    record Save(
            String jobKey,
            @Nullable Patch<String> description,
            @Nullable Patch<String> assignedRunnerId,
            @Nullable Patch<Map<String, String>> metadata,
            @Nullable Patch<List<String>> tags,
            @Nullable Patch<String> timeout,
            @Nullable Patch<Integer> maxRetries,
            @Nullable Patch<Boolean> deadLetterEnabled,
            @Nullable Patch<String> deadLetterRetention,
            @Nullable Patch<String> deadLetterOperatorHint,
            @Nullable Patch<String> deadLetterReplayMaxAge,
            @Nullable Patch<Job.Overlap> overlap,
            @Nullable Patch<Integer> maxConcurrent,
            @Nullable Patch<Job.Priority> priority,
            @Nullable Patch<Job.CatchUp> catchUp,
            @Nullable Patch<Job.Coalesce> coalesce,
            @Nullable Patch<String> queueTtl,
            @Nullable Patch<Integer> maxQueueDepth,
            @Nullable Patch<Job.Mode> executionMode,
            @Nullable Patch<Backoff> retry,
            @Nullable Patch<RunnerChoice> routing,
            @Nullable Patch<Integer> keepLast,
            @Nullable Patch<Command> command,
            @Nullable Patch<String> externalGrace) {}

    /** The delays of a {@link RetryPolicy}. In a request, null keeps. */
    record Backoff(
            RetryPolicy.@Nullable Strategy strategy,
            @Nullable Duration base,
            @Nullable Duration cap,
            @Nullable Duration step,
            @Nullable Duration delay,
            @Nullable Double jitter) {}

    /** The capabilities of a {@link dev.croniq.plugin.model.Routing}. In a request, null keeps. */
    record RunnerChoice(
            @Nullable List<String> require,
            @Nullable List<String> prefer,
            @Nullable List<String> exclude,
            @Nullable Boolean sticky,
            @Nullable Boolean each) {}

    /**
     * Null keeps what is stored.
     *
     * @param capabilities what a runner needs to take the job
     * @param state the job's first state; a job that has one keeps it
     */
    @RecordBuilder
    record Register(
            String jobKey,
            String schedule,
            @Nullable String timezone,
            @Nullable String calendar,
            @Nullable String description,
            @Nullable List<String> capabilities,
            @Nullable String timeout,
            @Nullable Integer maxRetries,
            @Nullable Boolean deadLetterEnabled,
            @Nullable String deadLetterRetention,
            @Nullable String deadLetterOperatorHint,
            @Nullable String deadLetterReplayMaxAge,
            Job.@Nullable Overlap overlap,
            @Nullable Map<String, String> state) {}

    record Registered(String jobKey, String triggerId, Registered.Status status, boolean created, List<String> warnings)
            implements Api.MaybeCreated {
        public enum Status {
            REGISTERED,
            REGISTERED_INACTIVE,
            SKIPPED_DSL_PRECEDENCE
        }
    }

    /** @param queued how many of its executions wait */
    record JobView(
            String jobKey,
            @Nullable String description,
            @Nullable String assignedRunnerId,
            boolean isActive,
            @Nullable Pause pause,
            ManagedBy managedBy,
            Map<String, String> metadata,
            List<String> tags,
            Duration timeout,
            int maxRetries,
            boolean deadLetterEnabled,
            Duration deadLetterRetention,
            @Nullable String deadLetterOperatorHint,
            @Nullable Duration deadLetterReplayMaxAge,
            Job.Overlap overlap,
            @Nullable Integer maxConcurrent,
            @Nullable String concurrencyGroup,
            Job.Priority priority,
            Job.CatchUp catchUp,
            Job.Coalesce coalesce,
            @Nullable Duration queueTtl,
            int maxQueueDepth,
            Job.Mode executionMode,
            Backoff retry,
            RunnerChoice routing,
            @Nullable Integer keepLast,
            @Nullable Command command,
            @Nullable Duration externalGrace,
            @Nullable Map<String, String> state,
            List<ScheduleSummary> schedules,
            @Nullable Instant nextFireAt,
            int queued,
            int running,
            Instant createdAt,
            Instant updatedAt) {}

    /** @param until null leaves the end to a person */
    record Pause(String by, Instant since, @Nullable Instant until) {}

    record ScheduleSummary(String triggerId, String cronExpression, String description) {}

    /** @param configError why a schedule cannot fire */
    record Standing(
            String jobKey,
            Standing.Status status,
            @Nullable Instant nextFireAt,
            @Nullable Instant lastFiredAt,
            String timezone,
            long fireCount,
            boolean overdue,
            Job.Mode executionMode,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String configError) {
        public enum Status {
            ACTIVE,
            PAUSED,
            /** It has no schedule that is switched on and in order. */
            DISABLED,
            /** Its schedules have ended. */
            EXHAUSTED
        }
    }

    record Skips(
            String jobKey,
            @Nullable Instant since,
            @Nullable Instant until,
            @Nullable Integer limit) {}

    /** @param entity null means jobs */
    record Tags(@Nullable Entity entity) {
        public enum Entity {
            JOBS,
            RUNNERS
        }
    }

    record TagCount(String tag, long count) {}
}
