package dev.croniq.plugin.operations;

import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;

/** The runners that have polled. */
public interface Runners {
    /** By id. */
    @Api(route = "GET /v1/runners", scope = "runners:read", jobs = Api.JobRule.FILTERED)
    Future<List<RunnerView>> list(Caller caller, Operation.None request);

    @Api(route = "GET /v1/runners/{id}", scope = "runners:read", jobs = Api.JobRule.FILTERED)
    Future<RunnerView> get(Caller caller, Id request);

    /** Sends the list as the event {@code runners}, at once and every five seconds. */
    @Api(route = "GET /v1/runners/stream", scope = "runners:read", jobs = Api.JobRule.FILTERED)
    Future<Void> stream(Caller caller, Operation.None request, EventSink events);

    /** It is given no more work until it is resumed, whatever restarts meanwhile. What it holds goes on. */
    @Api(route = "POST /v1/runners/{id}/drain", scope = "runners:write", jobs = Api.JobRule.FILTERED)
    Future<RunnerView> drain(Caller caller, Id request);

    @Api(route = "POST /v1/runners/{id}/resume", scope = "runners:write", jobs = Api.JobRule.FILTERED)
    Future<RunnerView> resume(Caller caller, Id request);

    /** Frees the id. Attempts that the runner holds fail as lost. */
    @Api(route = "DELETE /v1/runners/{id}", scope = "runners:write", jobs = Api.JobRule.FILTERED)
    Future<Void> delete(Caller caller, Id request);

    record Id(String id) {}

    enum Status {
        ONLINE,
        STALE,
        STOPPED,
        DEAD
    }

    /** @param inflight how many attempts it holds */
    record RunnerView(
            String runnerId,
            Status status,
            boolean drained,
            List<String> capabilities,
            int maxInflight,
            int inflight,
            Instant lastPollAt,
            List<String> tags) {}
}
