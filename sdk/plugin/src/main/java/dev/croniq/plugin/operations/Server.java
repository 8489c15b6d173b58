package dev.croniq.plugin.operations;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The server itself. Health, readiness and the version need no scope. */
public interface Server {
    @Api(route = "GET /health", scope = Api.NONE)
    Future<Health> health(Caller caller, Operation.None request);

    /** Fails with a 503 that gives the cause, within seconds even if the store hangs. */
    @Api(route = "GET /ready", scope = Api.NONE, local = true)
    Future<Ready> ready(Caller caller, Operation.None request);

    @Api(route = "GET /version", scope = Api.NONE, local = true)
    Future<Version> version(Caller caller, Operation.None request);

    @Api(route = "GET /v1/maintenance", scope = Api.ANY, jobs = Api.JobRule.FILTERED)
    Future<MaintenanceView> maintenance(Caller caller, Operation.None request);

    /** Replaces the whole setting. While it is active, nothing is dispatched and fires are skipped. */
    @Api(route = "PUT /v1/maintenance", scope = "admin", jobs = Api.JobRule.ALL)
    Future<MaintenanceView> setMaintenance(Caller caller, SetMaintenance request);

    /** What would run if maintenance ended now. It is empty except after a restore, or a start in maintenance. */
    @Api(route = "GET /v1/maintenance/held", scope = "admin", jobs = Api.JobRule.ALL)
    Future<Held> held(Caller caller, Operation.None request);

    /** Drops held work that may have run before the restore, and answers what is left. */
    @Api(route = "POST /v1/maintenance/drop", scope = "admin", jobs = Api.JobRule.ALL)
    Future<Held> dropHeld(Caller caller, DropHeld request);

    @Api(route = "GET /v1/plugins", scope = "admin", local = true, jobs = Api.JobRule.FILTERED)
    Future<List<PluginView>> plugins(Caller caller, Operation.None request);

    /** The kernels that share the store. On SQLite that is this one alone. */
    @Api(route = "GET /v1/cluster", scope = "runners:read", local = true, jobs = Api.JobRule.FILTERED)
    Future<Cluster> cluster(Caller caller, Operation.None request);

    /** @param term grows with each change of leader; zero where there can be none */
    record Cluster(long term, List<Node> nodes) {}

    /**
     * @param url where the other nodes reach it
     * @param self whether it is the node that answered
     * @param clockOffsetMs how far its own clock is ahead of the store's, to the second
     * @param problem why it cannot lead
     */
    record Node(
            String id,
            String host,
            @Nullable String url,
            NodeRole role,
            boolean self,
            String version,
            Instant lastSeenAt,
            long clockOffsetMs,
            boolean croniqfileDiffers,
            @Nullable String problem,
            @Nullable FailedReload failedReload) {}

    /** @param cause for admins alone, since it may quote the Croniqfile */
    record FailedReload(Instant at, @Nullable String cause) {}

    enum NodeRole {
        LEADER,
        STANDBY,
        LOST
    }

    record Health(
            String status,
            long runnersOnline,
            long runnersStale,
            long runnersStopped,
            long runnersDead,
            int queued,
            int running,
            MaintenanceBrief maintenance) {}

    record MaintenanceBrief(boolean active, @Nullable Instant since) {}

    record Ready(String role) {}

    /** @param env the label in {@code CRONIQ_ENV} */
    record Version(
            String version,
            String gitSha,
            String buildTime,
            @Nullable String env) {}

    @JsonIgnoreProperties({"active", "active_since", "updated_by", "updated_at", "held", "version"})
    record SetMaintenance(
            @Nullable Boolean manualActive,
            @Nullable Instant windowStart,
            @Nullable Instant windowEnd,
            @Nullable String note,
            @Nullable String ifMatch) {
        public SetMaintenance(
                @Nullable Boolean manualActive,
                @Nullable Instant windowStart,
                @Nullable Instant windowEnd,
                @Nullable String note) {
            this(manualActive, windowStart, windowEnd, note, null);
        }
    }

    /** @param held whether work is held, as after a restore; that ends with {@code manualActive} */
    record MaintenanceView(
            boolean manualActive,
            @Nullable Instant windowStart,
            @Nullable Instant windowEnd,
            @Nullable String note,
            boolean active,
            @Nullable Instant activeSince,
            @Nullable String updatedBy,
            @Nullable Instant updatedAt,
            boolean held,
            String version)
            implements Versioned {}

    /** @param alerts how many from before the hold wait to be sent */
    record Held(@Nullable Instant since, List<HeldJob> jobs, int alerts) {}

    /**
     * All but {@code later} counts work that was due before the hold began, and so may have run.
     *
     * @param missedFires those that the job's {@code catch_up} would start
     * @param from the earliest planned time among that work, as {@code to} is the latest
     * @param later executions and fires that are due since the hold began
     */
    record HeldJob(
            String jobKey,
            int queued,
            int claimed,
            int missedFires,
            int backfillSlots,
            @Nullable Instant from,
            @Nullable Instant to,
            int later) {}

    /** @param jobKeys globs */
    record DropHeld(
            @Nullable List<String> jobKeys, @Nullable Boolean alerts) {}

    record PluginView(
            String id,
            String version,
            @Nullable String description,
            @Nullable String provider) {}
}
