package dev.croniq.plugin.operations;

import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/** The event bus, for a client outside the process. */
@ProvidedBy("insights")
public interface SchedulerEvents {
    /** Sends each event that the caller may see, from now on. It ends if this node stops leading. */
    @Api(route = "GET /v1/scheduler/events", scope = "executions:read", jobs = Api.JobRule.FILTERED)
    Future<Void> stream(Caller caller, Filter request, EventSink events);

    /** @param jobKey only the events of this job */
    record Filter(@Nullable String jobKey) {}
}
