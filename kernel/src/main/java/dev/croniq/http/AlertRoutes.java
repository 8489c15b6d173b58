package dev.croniq.http;

import static dev.croniq.plugin.operations.Scope.ALERTS_ACK;
import static dev.croniq.plugin.operations.Scope.ALERTS_READ;
import static dev.croniq.plugin.operations.Scope.ALERTS_WRITE;

import dev.croniq.plugin.http.Routes;
import dev.croniq.plugin.operations.Alerts;
import dev.croniq.plugin.operations.Operation.None;

/** The routes of alerts. */
public final class AlertRoutes {
    private AlertRoutes() {}

    public static void mount(Routes routes, Alerts alerts) {
        routes.get("/v1/alerts/config", None.class, alerts::config).scope(ALERTS_READ);
        routes.get("/v1/alerts/deliveries", Alerts.Filter.class, alerts::deliveries)
                .scope(ALERTS_READ);
        routes.get("/v1/alerts/deliveries/{id}", Alerts.Id.class, alerts::delivery)
                .scope(ALERTS_READ);
        routes.post("/v1/alerts/channels/{name}/test", Alerts.Name.class, alerts::test)
                .scope(ALERTS_WRITE);

        String rule = "/v1/alerts/rules/{name}";
        routes.post(rule + "/snooze", Alerts.Snooze.class, alerts::snooze).scope(ALERTS_WRITE);
        routes.post(rule + "/disable", Alerts.Disable.class, alerts::disable).scope(ALERTS_WRITE);
        routes.post(rule + "/throttle", Alerts.Throttle.class, alerts::throttle).scope(ALERTS_WRITE);
        routes.get(rule + "/override", Alerts.Name.class, alerts::override).scope(ALERTS_READ);
        routes.delete(rule + "/override", Alerts.Name.class, alerts::removeOverride)
                .scope(ALERTS_WRITE);

        routes.get("/v1/alerts/mutes", None.class, alerts::mutes).scope(ALERTS_READ);
        routes.post("/v1/alerts/mutes", 201, Alerts.NewMute.class, alerts::mute).scope(ALERTS_WRITE);
        routes.delete("/v1/alerts/mutes/{id}", Alerts.Id.class, alerts::unmute).scope(ALERTS_WRITE);

        String ack = "/v1/jobs/{job_key}/alert-ack";
        routes.get("/v1/alerts/acks", None.class, alerts::acknowledgements).scope(ALERTS_READ);
        routes.get(ack, Alerts.JobKey.class, alerts::acknowledgement).scope(ALERTS_READ);
        routes.post(ack, Alerts.Acknowledge.class, alerts::acknowledge).scope(ALERTS_ACK);
        routes.delete(ack, Alerts.JobKey.class, alerts::removeAcknowledgement).scope(ALERTS_ACK);
    }
}
