package dev.croniq.plugin.operations;

import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;

/** The runners that have polled. */
public interface Runners {
    /** By id. */
    Future<List<RunnerView>> list(Caller caller, Operation.None request);

    /** Sends the list as the event {@code runners}, at once and every five seconds. */
    Future<Void> stream(Caller caller, Operation.None request, EventSink events);

    /** Frees the id. Attempts that the runner holds fail as lost. */
    Future<Void> delete(Caller caller, Id request);

    record Id(String id) {}

    enum Status {
        ONLINE,
        STALE,
        DEAD
    }

    /** @param inflight how many attempts it holds */
    record RunnerView(
            String runnerId,
            Status status,
            List<String> capabilities,
            int maxInflight,
            int inflight,
            Instant lastPollAt,
            List<String> tags) {}
}
