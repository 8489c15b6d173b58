package dev.croniq.plugin.operations;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Skip;
import io.vertx.core.Future;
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
     * @param settings any of {@link dev.croniq.plugin.model.JobSettings}, which JSON has beside the key. An absent one
     *     keeps its value, and null restores its default. Within a group, such as {@code retry}, null keeps.
     */
    record Save(String jobKey, @JsonAnyGetter @JsonAnySetter Map<String, @Nullable Object> settings) {}

    /**
     * Null keeps what is stored.
     *
     * @param capabilities what a runner needs to take the job
     * @param state the job's first state; a job that has one keeps it
     * @param settings those of a {@link Save}, but for the command
     */
    record Register(
            String jobKey,
            String schedule,
            @Nullable String timezone,
            @Nullable String calendar,
            @Nullable List<String> capabilities,
            @Nullable Map<String, String> state,
            @JsonAnyGetter @JsonAnySetter Map<String, @Nullable Object> settings) {}

    record Registered(String jobKey, String triggerId, Registered.Status status, boolean created, List<String> warnings)
            implements Api.MaybeCreated {
        public enum Status {
            REGISTERED,
            REGISTERED_INACTIVE,
            SKIPPED_DSL_PRECEDENCE
        }
    }

    /**
     * @param settings all of {@link dev.croniq.plugin.model.JobSettings}, which JSON has beside the other fields
     * @param queued how many of its executions wait
     */
    record JobView(
            String jobKey,
            boolean isActive,
            @Nullable Pause pause,
            ManagedBy managedBy,
            @JsonAnyGetter @JsonAnySetter Map<String, @Nullable Object> settings,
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
            /** It was given no times, and runs when it is triggered. */
            TRIGGER_ONLY,
            /** Its schedules are switched off, or at fault. */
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
