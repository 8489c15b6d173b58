package com.example.journal;

import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.http.HttpRoutes;
import dev.croniq.plugin.http.Routes;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Scope;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.pf4j.Extension;

/** Counts each job's failed attempts since the server started. */
@Extension
public final class FailureCounts implements HttpRoutes {
    public record Count(String jobKey, long failures) {}

    // The listener and the route share the plugin's one event loop, so this needs no lock.
    private final Map<String, Long> failures = new TreeMap<>();

    @Override
    public void mount(Routes routes, PluginContext context) {
        context.events().subscribe(events -> events.forEach(this::count));
        routes.get("/v1/journal/failures", Operation.None.class, (caller, none) -> list(caller))
                .forLimitedCallers(true)
                .scope(Scope.EXECUTIONS_READ);
    }

    private void count(Event event) {
        if (event instanceof Event.ExecutionChanged changed) {
            Execution execution = changed.execution();
            if (execution.state() == Execution.State.FAILED || execution.state() == Execution.State.DEAD) {
                failures.merge(execution.jobKey(), 1L, Long::sum);
            }
        }
    }

    /** A client may be limited to some jobs. */
    private Future<List<Count>> list(Caller caller) {
        return Future.succeededFuture(failures.entrySet().stream()
                .filter(entry -> caller.mayUse(entry.getKey()))
                .map(entry -> new Count(entry.getKey(), entry.getValue()))
                .toList());
    }
}
