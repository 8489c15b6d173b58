package dev.croniq.sso;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.Croniq;
import dev.croniq.testing.Client;
import dev.croniq.testing.ClusterFixture;
import io.vertx.core.json.JsonObject;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FailoverTest extends ClusterFixture {
    @Test
    void whatBeganUnderOneLeaderEndsUnderTheNext() {
        try (MockProvider provider = new MockProvider(null)) {
            Map<String, String> variables = new HashMap<>(ENVIRONMENT);
            variables.putAll(Map.of(
                    "CRONIQ_APP_URL", "https://cron.example.com",
                    "CRONIQ_OIDC_ISSUER", provider.url,
                    "CRONIQ_OIDC_CLIENT_ID", "croniq",
                    "CRONIQ_OIDC_CLIENT_SECRET", MockProvider.SECRET,
                    "CRONIQ_OIDC_DEFAULT_ROLE", "viewer",
                    "CRONIQ_REQUIRE_TOTP", "1"));
            Croniq first = start(node().environment(variables));
            Croniq second = start(node().environment(variables));
            awaitRole(second, "standby");
            Client nobody = Client.at(second.url().getPort());
            JsonObject ada = JsonObject.of("sub", "u1", "preferred_username", "ada");

            provider.forgetsCodes = false;
            Trip finished = Trip.begin(nobody, "", provider, ada);
            Client.Reply signedIn =
                    Trip.refresh(nobody, finished.finish(nobody).expect(302)).expect(200);
            Trip underWay = Trip.begin(nobody, "", provider, ada);

            String client = admin(second)
                    .post("/v1/api-clients", "{'name': 'ci', 'scopes': ['jobs:read']}")
                    .get("client_id");
            admin(second)
                    .post(
                            "/v1/trusted-issuers",
                            "{'client_id': '%s', 'issuer': '%s', 'audience': 'ci', 'claims': {'sub': 'job'}}"
                                    .formatted(client, provider.url))
                    .expect(201);
            Client job =
                    nobody.bearer(provider.signer.apply(provider.claims("ci").put("sub", "job")));
            job.get("/v1/jobs").expect(200);

            admin(second)
                    .post("/v1/users", "{'username': 'bob', 'password': 'a long passphrase', 'role': 'viewer'}")
                    .expect(201);
            String step = nobody.post("/v1/auth/login", "{'username': 'bob', 'password': 'a long passphrase'}")
                    .get("enroll_token");

            first.close();
            awaitRole(second, "leader");

            nobody.bearer(signedIn.get("access_token")).get("/v1/jobs").expect(200);
            Trip.refresh(nobody, signedIn).expect(200);
            Trip.refresh(nobody, underWay.finish(nobody).expect(302)).expect(200);
            finished.finish(nobody).expect(401);
            job.get("/v1/jobs").expect(200);
            nobody.post("/v1/auth/login/enroll/totp/begin", "{'enroll_token': '%s'}".formatted(step))
                    .expect(200);
            assertThat(admin(second).get("/v1/users").json().findValuesAsText("username"))
                    .containsExactly("ada", "bob");
            assertThat(admin(second).get("/v1/audit?action=auth.trusted_token").json())
                    .hasSize(1);
        }
    }
}
