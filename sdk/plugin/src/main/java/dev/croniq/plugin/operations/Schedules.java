package dev.croniq.plugin.operations;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The schedules of jobs. The API calls a schedule's id {@code trigger_id}. */
public interface Schedules {
    int MOST_PER_JOB = 1000;

    /** By job key. */
    @Api(route = "GET /v1/schedules", scope = "schedules:read", jobs = Api.JobRule.FILTERED)
    Future<List<ScheduleView>> list(Caller caller, Filter request);

    @Api(route = "GET /v1/schedules/{id}", scope = "schedules:read", jobs = Api.JobRule.FILTERED)
    Future<ScheduleView> get(Caller caller, Id request);

    @Api(route = "POST /v1/schedules", scope = "schedules:write", creates = true)
    Future<ScheduleView> create(Caller caller, Create request);

    @Api(route = "PUT /v1/schedules/{id}", scope = "schedules:write", jobs = Api.JobRule.FILTERED)
    Future<ScheduleView> update(Caller caller, Update request);

    @Api(route = "DELETE /v1/schedules/{id}", scope = "schedules:write", jobs = Api.JobRule.FILTERED)
    Future<Void> delete(Caller caller, Id request);

    record Filter(@Nullable String jobKey) {}

    record Id(String id) {}

    /** What a save may set. Null keeps, and an empty text clears. */
    interface Fields {
        /** A duration, a cron expression, or a schedule line of a Croniqfile, options included. */
        @Nullable
        String cronExpression();

        @Nullable
        String timezone();

        @Nullable
        String calendar();

        @Nullable
        String window();

        @Nullable
        Boolean enabled();
    }

    /** With what a {@link ScheduleView} shows besides, which may come back only as it is. */
    interface Saved extends Fields {
        @Nullable
        String jobKey();

        @Nullable
        Instant notBefore();

        @Nullable
        Instant notAfter();
    }

    @JsonIgnoreProperties({
        "trigger_id",
        "description",
        "next_fire_at",
        "config_error",
        "warnings",
        "managed_by",
        "created_at",
        "updated_at",
        "version"
    })
    record Create(
            String jobKey,
            @Nullable String cronExpression,
            @Nullable String timezone,
            @Nullable String calendar,
            @Nullable String window,
            @Nullable Boolean enabled,
            @Nullable Instant notBefore,
            @Nullable Instant notAfter)
            implements Saved {
        public static Create of(
                String jobKey,
                String line,
                @Nullable String timezone,
                @Nullable String calendar,
                @Nullable String window) {
            return new Create(jobKey, line, timezone, calendar, window, null, null, null);
        }
    }

    @JsonIgnoreProperties({
        "trigger_id",
        "description",
        "next_fire_at",
        "config_error",
        "warnings",
        "managed_by",
        "created_at",
        "updated_at",
        "version"
    })
    record Update(
            String id,
            @Nullable String jobKey,
            @Nullable String cronExpression,
            @Nullable String timezone,
            @Nullable String calendar,
            @Nullable String window,
            @Nullable Boolean enabled,
            @Nullable Instant notBefore,
            @Nullable Instant notAfter,
            @Nullable String ifMatch)
            implements Saved {
        public Update(
                String id,
                @Nullable String jobKey,
                @Nullable String cronExpression,
                @Nullable String timezone,
                @Nullable String calendar,
                @Nullable String window,
                @Nullable Boolean enabled,
                @Nullable Instant notBefore,
                @Nullable Instant notAfter) {
            this(id, jobKey, cronExpression, timezone, calendar, window, enabled, notBefore, notAfter, null);
        }
    }

    /**
     * @param cronExpression with those options in braces that have no field in a save, so that it can be sent back
     * @param configError why it cannot fire
     */
    record ScheduleView(
            String triggerId,
            String jobKey,
            String cronExpression,
            String description,
            @Nullable ZoneId timezone,
            @Nullable String calendar,
            @Nullable String window,
            @Nullable Instant notBefore,
            @Nullable Instant notAfter,
            boolean enabled,
            @Nullable Instant nextFireAt,
            @Nullable String configError,
            List<String> warnings,
            ManagedBy managedBy,
            Instant createdAt,
            Instant updatedAt,
            String version)
            implements Versioned {}
}
