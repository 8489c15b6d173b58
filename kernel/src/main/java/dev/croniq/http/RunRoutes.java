package dev.croniq.http;

import static dev.croniq.plugin.operations.Scope.EXECUTIONS_CANCEL;
import static dev.croniq.plugin.operations.Scope.EXECUTIONS_READ;
import static dev.croniq.plugin.operations.Scope.JOBS_READ;
import static dev.croniq.plugin.operations.Scope.JOBS_TRIGGER;
import static dev.croniq.plugin.operations.Scope.JOBS_WRITE;

import dev.croniq.plugin.http.Routes;
import dev.croniq.plugin.operations.Backfills;
import dev.croniq.plugin.operations.Explanations;
import dev.croniq.plugin.operations.Heartbeats;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Operations;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import java.util.List;

/** The routes of explanations, chains, backfills and heartbeats. */
public final class RunRoutes {
    private RunRoutes() {}

    public static void mount(Routes routes, Operations operations) {
        routes.get("/v1/jobs/{job_key}/explain", Explanations.Question.class, operations.explanations()::explain)
                .scope(EXECUTIONS_READ);
        routes.get("/v1/jobs/{job_key}/chain", Jobs.Key.class, operations.chains()::steps)
                .scope(JOBS_READ);

        Backfills backfills = operations.backfills();
        routes.post("/v1/jobs/{job_key}/backfill", Backfills.Start.class, backfills::start)
                .scope(JOBS_TRIGGER)
                .status(backfill -> backfill.id() == null ? 200 : 201);
        routes.get("/v1/jobs/{job_key}/backfills", Jobs.Key.class, backfills::list)
                .scope(EXECUTIONS_READ);
        routes.get("/v1/backfills/{id}", Backfills.Id.class, backfills::get).scope(EXECUTIONS_READ);
        routes.post("/v1/backfills/{id}/cancel", Backfills.Id.class, backfills::cancel)
                .scope(EXECUTIONS_CANCEL);

        Heartbeats heartbeats = operations.heartbeats();
        routes.get("/v1/jobs/{job_key}/ping-url", Jobs.Key.class, heartbeats::url)
                .scope(JOBS_TRIGGER);
        routes.post("/v1/jobs/{job_key}/ping-url/rotate", Jobs.Key.class, heartbeats::rotate)
                .scope(JOBS_WRITE);
        for (HttpMethod method : List.of(HttpMethod.GET, HttpMethod.HEAD, HttpMethod.POST)) {
            for (String path : List.of("/ping/{token}", "/ping/{token}/{signal}")) {
                routes.raw(method, path, (context, nobody) -> ping(context, heartbeats))
                        .open();
            }
        }
    }

    /** The body is a job's output, not JSON. */
    private static void ping(RoutingContext context, Heartbeats heartbeats) {
        Body.beginning(context.request())
                .compose(body -> heartbeats.ping(
                        new Heartbeats.Ping(context.pathParam("token"), context.pathParam("signal"), body.toString())))
                .onComplete(pinged -> Replies.send(context.response(), 200, pinged), context::fail);
    }
}
