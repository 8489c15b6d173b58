package dev.croniq.sso;

import dev.croniq.testing.Client;
import dev.croniq.testing.Reference;
import io.vertx.core.json.JsonObject;

/** A browser that has been to the provider, and is about to come back. */
record Trip(String cookie, String query) {
    static Trip begin(Client server, String query, MockProvider provider, JsonObject person) {
        Client.Reply start = server.get("/v1/auth/oidc/login" + query).expect(302);
        return new Trip(cookie(start, "croniq_oidc_"), provider.approve(start.header("Location"), person));
    }

    Client.Reply finish(Client server) {
        Client.Reply reply = server.with("Cookie", cookie).get("/v1/auth/oidc/callback" + query);
        Reference.API.check("GET", "/v1/auth/oidc/callback", reply);
        return reply;
    }

    /** As the dashboard does next. */
    static Client.Reply refresh(Client server, Client.Reply before) {
        return server.with("Cookie", cookie(before, "croniq_refresh")).post("/v1/auth/refresh", "");
    }

    static String cookie(Client.Reply reply, String prefix) {
        return reply.headers().allValues("Set-Cookie").stream()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.split(";", 2)[0])
                .findFirst()
                .orElse("");
    }
}
