package dev.croniq.plugin.operations;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Skip;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Jobs, wherever they are defined. Those of a Croniqfile or of an application's code can only be paused and resumed. */
public interface Jobs {
    /** By key. */
    @Api(route = "GET /v1/jobs", scope = "jobs:read", jobs = Api.JobRule.FILTERED)
    Future<List<JobView>> list(Caller caller, Operation.None request);

    @Api(route = "GET /v1/jobs/{job_key}", scope = "jobs:read")
    Future<JobView> get(Caller caller, Key request);

    /** Creates the job, or updates it if it is there. It is saved with its schedules, or not at all. */
    @Api(route = "POST /v1/jobs", scope = "jobs:write", creates = true)
    Future<JobView> create(Caller caller, Create request);

    @Api(route = "PUT /v1/jobs/{job_key}", scope = "jobs:write")
    Future<JobView> update(Caller caller, Save request);

    /** Its schedules, state and waiting runs go too. Its history stays. It may be a retired job. */
    @Api(route = "DELETE /v1/jobs/{job_key}", scope = "jobs:write")
    Future<Void> delete(Caller caller, Delete request);

    /** Its history, state, pause, ping URL, runs and times go with it. The caller must be allowed both keys. */
    @Api(route = "POST /v1/jobs/{job_key}/rename", scope = "jobs:write")
    Future<JobView> rename(Caller caller, Rename request);

    /** Those that vanished from their file or code, by key. */
    @Api(route = "GET /v1/jobs/retired", scope = "jobs:read", jobs = Api.JobRule.FILTERED)
    Future<List<Retired>> retired(Caller caller, Operation.None request);

    @Api(route = "POST /v1/jobs/{job_key}/activate", scope = "jobs:write")
    Future<JobView> activate(Caller caller, Activate request);

    @Api(route = "POST /v1/jobs/{job_key}/deactivate", scope = "jobs:write")
    Future<JobView> deactivate(Caller caller, Deactivate request);

    default Future<JobView> deactivate(Caller caller, Key request) {
        return deactivate(caller, new Deactivate(request.jobKey(), null));
    }

    /** Creates a job with one schedule, or changes what the request names and nothing else. */
    @Api(route = "POST /v1/jobs/register", scope = "jobs:register", creates = true)
    Future<Registered> register(Caller caller, Register request);

    @Api(route = "GET /v1/jobs/states", scope = "jobs:read", jobs = Api.JobRule.FILTERED)
    Future<List<Standing>> states(Caller caller, Operation.None request);

    /** Newest first. */
    @Api(route = "GET /v1/jobs/{job_key}/skips", scope = "jobs:read")
    Future<List<Skip>> skips(Caller caller, Skips request);

    /** The most used first. */
    @Api(route = "GET /v1/tags", scope = Api.ANY, jobs = Api.JobRule.FILTERED)
    Future<List<TagCount>> tags(Caller caller, Tags request);

    record Key(String jobKey) {}

    record Rename(String jobKey, String newKey) {}

    /** @param force whether to delete it though other jobs run after it, or an application that is not running has it in code */
    record Delete(String jobKey, @Nullable Boolean force) {}

    /**
     * @param until when it is deleted, unless it is back by then
     * @param held how many of its executions wait for its return
     */
    record Retired(String jobKey, Instant since, Instant until, int held, boolean paused) {
        public String inWords() {
            return "the job '%s' is retired, since it vanished from its file or code at %s; its waiting runs (%d) are held until %s, and run if it returns by then"
                    .formatted(
                            jobKey, since.truncatedTo(ChronoUnit.SECONDS), held, until.truncatedTo(ChronoUnit.SECONDS));
        }
    }

    /**
     * @param createOnly whether to refuse if the job is there; over HTTP, {@code If-None-Match: *} says so too
     * @param schedules as in a {@link Save}, and likewise the settings
     */
    record Create(
            String jobKey,
            @Nullable Boolean createOnly,
            @Nullable List<ScheduleEdit> schedules,
            @JsonAnyGetter @JsonAnySetter Map<String, @Nullable Object> settings) {
        public Create(String jobKey, @Nullable Boolean createOnly, Map<String, @Nullable Object> settings) {
            this(jobKey, createOnly, null, settings);
        }
    }

    /** @param triggerId that of the schedule which it changes; null adds one */
    @JsonIgnoreProperties("description")
    record ScheduleEdit(
            @Nullable String triggerId,
            @Nullable String cronExpression,
            @Nullable String timezone,
            @Nullable String calendar,
            @Nullable String window,
            @Nullable Boolean enabled)
            implements Schedules.Fields {}

    /** @param at the first time at which the job may fire again; null means now */
    record Activate(String jobKey, @Nullable Instant at) {}

    /** @param reason one line for whoever finds the job paused; null keeps that of a pause in force */
    record Deactivate(String jobKey, @Nullable String reason) {}

    /**
     * @param settings any of {@link dev.croniq.plugin.model.JobSettings}, which JSON has beside the key. An absent one
     *     keeps its value, and null restores its default. Within a group, such as {@code retry}, null keeps.
     * @param ifMatch refuses unless this is still the job's {@linkplain Versioned version}
     * @param schedules all that the job is to have, so that any other is deleted; null changes none. A change takes
     *     {@code schedules:write}.
     */
    record Save(
            String jobKey,
            @Nullable String ifMatch,
            @Nullable List<ScheduleEdit> schedules,
            @JsonAnyGetter @JsonAnySetter Map<String, @Nullable Object> settings) {
        public Save(String jobKey, Map<String, @Nullable Object> settings) {
            this(jobKey, null, null, settings);
        }
    }

    /**
     * Null keeps what is stored.
     *
     * @param capabilities what a runner needs to take the job
     * @param state the job's first state; a job that has one keeps it
     * @param restoreOmitted whether a setting that the last such registration gave, and this one lacks, goes back to its default
     * @param application the one in whose code the job stands, as {@link Applications#declare} answered it
     * @param version that of the copy which registers it
     * @param settings those of a {@link Save}, but for the command
     */
    record Register(
            String jobKey,
            String schedule,
            @Nullable String timezone,
            @Nullable String calendar,
            @Nullable List<String> capabilities,
            @Nullable Map<String, String> state,
            @Nullable Boolean restoreOmitted,
            @Nullable String application,
            @Nullable String version,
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
     * @param source the one that owns it; null if it was made through the API
     * @param application the one in whose code it stands
     * @param grantedRunners globs of the only runners that its command goes to; null means any
     * @param settings all of {@link dev.croniq.plugin.model.JobSettings}, which JSON has beside the other fields
     * @param queued how many of its executions wait
     * @param version of its settings and schedules
     */
    record JobView(
            String jobKey,
            boolean isActive,
            @Nullable Pause pause,
            ManagedBy managedBy,
            @Nullable String source,
            @Nullable String application,
            @Nullable List<String> grantedRunners,
            @Nullable String owner,
            @JsonAnyGetter @JsonAnySetter Map<String, @Nullable Object> settings,
            @Nullable Map<String, String> state,
            List<ScheduleSummary> schedules,
            @Nullable Instant nextFireAt,
            int queued,
            int running,
            Instant createdAt,
            Instant updatedAt,
            String version)
            implements Versioned {}

    /** @param until null leaves the end to a person */
    record Pause(
            String by,
            Instant since,
            @Nullable Instant until,
            @Nullable String reason) {

        public Pause(String by, Instant since) {
            this(by, since, null, null);
        }

        /** @param why null keeps the reason */
        public Pause with(@Nullable Instant end, @Nullable String why) {
            return new Pause(by, since, end, why == null ? reason : why);
        }
    }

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
