package dev.croniq.sso;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.testing.Client;
import dev.croniq.testing.Reference;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TrustedIssuersTest extends WithProvider {
    private static final String MAIN = "{'repository': 'acme/shop', 'ref': 'refs/heads/*'}";

    private String clientId;
    private String ruleId;

    @BeforeEach
    void trust() throws IOException {
        start("job shop:sync { disabled }\njob bank:pay { disabled }");
        clientId = client("deploy");
        Client.Reply rule = rule(admin, clientId, provider.url, MAIN).expect(201);
        Reference.API.check("POST", "/v1/trusted-issuers", rule);
        ruleId = rule.get("rule_id");
    }

    private String client(String name) {
        return admin.post(
                        "/v1/api-clients",
                        "{'name': '%s', 'scopes': ['jobs:trigger', 'api-keys:admin'], 'job_keys': ['shop:*']}"
                                .formatted(name))
                .expect(201)
                .get("client_id");
    }

    private static Client.Reply rule(Client as, String client, String issuer, String claims) {
        return as.post(
                "/v1/trusted-issuers",
                "{'client_id': '%s', 'issuer': '%s', 'audience': 'https://cron', 'claims': %s}"
                        .formatted(client, issuer, claims));
    }

    private Client job(String differences) {
        return nobody.bearer(provider.signer.apply(provider.claims("https://cron")
                .mergeIn(json("{'sub': 'repo:acme/shop', 'repository': 'acme/shop', 'ref': 'refs/heads/main'}"))
                .mergeIn(json("{" + differences + "}"))));
    }

    private static Client.Reply trigger(Client as) {
        return as.post("/v1/trigger", "{'job_key': 'shop:sync'}");
    }

    @Test
    void aTokenHasTheRightsOfItsClientUntilItOrItsRuleEnds() {
        Client job = job("");
        trigger(job).expect(200);
        assertThat(job.post("/v1/trigger", "{'job_key': 'bank:pay'}").status()).isIn(403, 404);
        assertThat(admin.get("/v1/trusted-issuers").json().at("/0/last_used_at").isTextual())
                .isTrue();
        assertThat(admin.get("/v1/audit?action=auth.trusted_token").json())
                .singleElement()
                .asString()
                .contains("repo:acme/shop");

        advance(Duration.ofSeconds(301));
        trigger(job).expect(401);

        Client next = job("");
        trigger(next).expect(200);
        provider.close();
        advance(Duration.ofMinutes(2));
        admin.send("PUT", "/v1/api-clients/" + clientId, "{'name': 'renamed'}").expect(200);
        trigger(next).expect(200);
        admin.delete("/v1/trusted-issuers/" + ruleId).expect(204);
        trigger(next).expect(401);
    }

    @Test
    void anyOtherTokenIsRefusedWithTheReason() {
        assertThat(trigger(job("'iss': '%s/other'".formatted(provider.url)))
                        .expect(401)
                        .get("message"))
                .contains("no rule trusts");
        assertThat(provider.requests).isEmpty();
        for (String difference :
                List.of("'aud': 'https://other'", "'repository': 'evil/shop'", "'ref': 'refs/pull/1'", "'ref': null")) {
            assertThat(trigger(job(difference)).expect(401).get("message")).contains("no active client has a rule");
        }
        assertThat(trigger(job("'exp': " + (now().getEpochSecond() - 5)))
                        .expect(401)
                        .get("message"))
                .contains("expired");

        provider.signer = claims -> MockProvider.sign(claims, MockProvider.SECOND);
        for (int i = 0; i < 20; i++) {
            assertThat(trigger(job("")).expect(401).get("message")).contains("signature");
        }
        assertThat(provider.requests)
                .as("strangers cannot make it hammer the issuer")
                .hasSizeLessThan(10);
        provider.key = MockProvider.SECOND;
        advance(Duration.ofSeconds(6));
        trigger(job("")).expect(200);

        rule(admin, client("second"), provider.url, MAIN).expect(201);
        assertThat(trigger(job("")).expect(401).get("message")).contains("several clients");
    }

    @Test
    void aTeamsAdminTrustsForTheTeamAlone() {
        admin.post("/v1/teams", "{'name': 'bank', 'job_keys': ['bank:*']}").expect(201);
        admin.post(
                        "/v1/users",
                        "{'username': 'bea', 'password': 'a long passphrase', 'role': 'none', 'teams': [{'team': 'bank', 'role': 'admin'}]}")
                .expect(201);
        Client bea = nobody.bearer(nobody.post("/v1/auth/login", "{'username': 'bea', 'password': 'a long passphrase'}")
                .get("access_token"));
        assertThat(bea.get("/v1/trusted-issuers").expect(200).json()).isEmpty();
        rule(bea, clientId, provider.url, MAIN).expect(404);
        bea.delete("/v1/trusted-issuers/" + ruleId).expect(404);

        String own = bea.post("/v1/api-clients", "{'name': 'bank-ci', 'scopes': ['jobs:trigger']}")
                .expect(201)
                .get("client_id");
        assertThat(rule(bea, own, provider.url, "{'repository': 'acme/*'}")
                        .expect(409)
                        .text())
                .doesNotContain("deploy", "shop");
        rule(bea, own, provider.url, "{'repository_id': '7'}").expect(201);
        trigger(job("'repository_id': '7'")).expect(200);
        rule(bea, own, provider.url, "{'repository': 'acme/bank'}").expect(201);
        Client job = job("'repository': 'acme/bank'");
        job.post("/v1/trigger", "{'job_key': 'bank:pay'}").expect(200);
        assertThat(trigger(job).status()).isIn(403, 404);

        bea.post("/v1/users/me/totp/setup", "").expect(200);
        assertThat(bea.get("/v1/users/me/sign-ins").expect(200).json()).hasSize(1);
    }

    @Test
    void aNewKeyOfTheIssuerCountsAtOnce() {
        trigger(job("")).expect(200);
        provider.key = MockProvider.SECOND;
        trigger(job("")).expect(200);
    }

    @Test
    void aRuleCannotLetTheWorldInOrGainRights() {
        for (String open : List.of(
                "{}",
                "{'ref': 'refs/heads/main'}",
                "{'sub': '*'}",
                "{'sub': 'repo:*'}",
                "{'repository': 'acme*/shop'}")) {
            assertThat(rule(admin, clientId, provider.url, open).expect(400).get("field"))
                    .isEqualTo("claims");
        }
        rule(admin, clientId, "http://ci.example.com", MAIN).expect(400);

        Client limited = job("");
        String mighty = admin.post("/v1/api-clients", "{'name': 'mighty', 'scopes': ['admin']}")
                .get("client_id");
        assertThat(rule(limited, mighty, provider.url, MAIN).status()).isIn(403, 404);
        rule(limited, clientId, provider.url + "/other", MAIN).expect(403);

        admin.delete("/v1/api-clients/" + clientId).expect(204);
        trigger(limited).expect(401);
        assertThat(admin.get("/v1/trusted-issuers").json()).isEmpty();
    }
}
