package dev.croniq.http;

import dev.croniq.plugin.http.Routes;
import dev.croniq.plugin.operations.Operations;
import dev.croniq.plugin.operations.Reload;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.Triggers;
import dev.croniq.plugin.operations.Work;
import io.vertx.core.http.HttpMethod;
import java.util.List;

/** The runner protocol, triggers and reload. */
public final class WorkRoutes {
    private WorkRoutes() {}

    public static void mount(Routes routes, Operations operations) {
        Work work = operations.work();
        for (String path : List.of("/v1/work/poll", "/v1/poll")) {
            routes.waiting(HttpMethod.POST, path, Work.Poll.class, work::poll).scope(Scope.WORK_POLL);
        }
        for (String path : List.of("/v1/work/ack", "/v1/complete")) {
            routes.post(path, Work.Ack.class, work::ack).scope(Scope.WORK_ACK);
        }
        routes.post("/v1/work/renew", Work.Renew.class, work::renew).scope(Scope.WORK_RENEW);
        routes.post("/v1/work/{execution_id}/events", Work.Output.class, work::log)
                .arrayBody("events")
                .scope(Scope.WORK_EVENTS);

        Triggers triggers = operations.triggers();
        routes.post("/v1/trigger", Triggers.Trigger.class, triggers::trigger).scope(Scope.JOBS_TRIGGER);
        routes.post("/v1/trigger/batch", Triggers.Many.class, triggers::triggerAll)
                .scope(Scope.JOBS_TRIGGER);

        routes.post("/v1/admin/reload-config", Reload.Request.class, operations.reload()::reload)
                .scope(Scope.ADMIN);
    }
}
