package dev.croniq.sso;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.feature.Issuers;
import dev.croniq.plugin.Texts;
import dev.croniq.port.HttpSettings;
import dev.croniq.runner.net.WebCaller;
import dev.croniq.testing.Certificates;
import dev.croniq.testing.Client;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SingleSignOnTest extends WithProvider {
    private static final String ADA = "{'sub': 'u1', 'preferred_username': 'ada', 'groups': ['staff']}";
    private static final String GROUPS = """
            group staff { role viewer }
            group platform { role admin }
            group billing-devs { team billing operator; team Shop viewer }
            """;

    private String file(String more) {
        return """
                server { app_url https://cron.example.com }
                oidc {
                  issuer "%s"
                  client_id croniq
                  %s
                }
                """.formatted(provider.url, more);
    }

    private void startWith(String more) throws IOException {
        environment.putIfAbsent("CRONIQ_OIDC_CLIENT_SECRET", MockProvider.SECRET);
        start(file(more));
    }

    private Client.Reply attempt(String person) {
        return Trip.begin(nobody, "", provider, json(person)).finish(nobody);
    }

    private Client signIn(String person) {
        return nobody.bearer(
                Trip.refresh(nobody, attempt(person).expect(302)).expect(200).get("access_token"));
    }

    private void refused(Client.Reply reply, int status, String why) {
        assertThat(reply.expect(status).get("message")).contains(why);
        assertThat(Trip.cookie(reply, "croniq_refresh")).isEmpty();
    }

    @Test
    void theOriginalsBlocksLoadAndSignSomebodyIn() throws IOException {
        environment.put("CRONIQ_OIDC_CLIENT_SECRET", MockProvider.SECRET);
        start("""
                auth { password { enabled false }; totp { required true } }
                oidc {
                  issuer "%s/"
                  client_id "croniq"
                  redirect_url "https://cron.example.com/v1/auth/oidc/callback"
                  default_role operator
                  provider_name "Acme"
                  post_login_redirect "/jobs"
                }
                """.formatted(provider.url));
        assertThat(nobody.get("/v1/auth/config").json().toString())
                .contains("\"provider_name\":\"Acme\"", "\"password\":{\"enabled\":false");
        assertThat(provider.requests).as("a start calls nobody").isEmpty();

        Client.Reply back = attempt(ADA).expect(302);
        assertThat(back.header("Location")).isEqualTo("/jobs");
        assertThat(back.headers().allValues("Set-Cookie"))
                .anyMatch(line -> line.matches("(?i)croniq_refresh=.*Secure.*HttpOnly.*"));
        Client.Reply me = signIn(ADA).get("/v1/users/me");
        assertThat(me.get("role")).isEqualTo("operator");

        admin.send("PATCH", "/v1/users/" + me.get("user_id"), "{'role': 'viewer'}")
                .expect(200);
        assertThat(signIn(ADA).get("/v1/users/me").get("role"))
                .as("with no groups, an admin decides")
                .isEqualTo("viewer");
    }

    @Test
    void groupsDecideAtEachSignInAndReachTokens() throws IOException {
        startWith(GROUPS);
        Client ada =
                signIn("{'sub': 'u1', 'preferred_username': 'ada', 'groups': ['staff', 'platform', 'billing-devs']}");
        assertThat(ada.get("/v1/users/me").json().get("teams").toString())
                .isEqualTo("[{\"team\":\"billing\",\"role\":\"operator\"},{\"team\":\"shop\",\"role\":\"viewer\"}]");
        Client token =
                nobody.key(ada.post("/v1/users/me/tokens", "{'name': 't'}").get("token"));
        token.get("/v1/users").expect(200);

        assertThat(signIn(ADA).get("/v1/users/me").json().get("teams")).isEmpty();
        token.get("/v1/users").expect(403);
        refused(attempt("{'sub': 'u1', 'preferred_username': 'ada', 'groups': []}"), 403, "ada is in no group");
        token.get("/v1/jobs").expect(403);
        refused(attempt("{'sub': 'u2', 'preferred_username': 'eve', 'groups': ['x']}"), 403, "in no group");
        assertThat(admin.get("/v1/users").json()).hasSize(1);
    }

    @Test
    void aTeamHearsOfWhatGroupsDo() throws IOException {
        startWith(GROUPS + "group leads { team shop admin }");
        admin.post("/v1/teams", "{'name': 'shop', 'job_keys': ['shop:*']}").expect(201);

        Client lead = signIn("{'sub': 'u0', 'preferred_username': 'lead', 'groups': ['leads']}");
        signIn("{'sub': 'u1', 'preferred_username': 'ada', 'groups': ['billing-devs']}");
        signIn(ADA);
        Client.Reply log = lead.get("/v1/audit?target_type=team");
        assertThat(log.json().findValuesAsText("action"))
                .containsExactly("team.remove_member", "team.set_member", "team.set_member", "team.create");
        assertThat(log.text()).contains("ada").doesNotContain("billing");

        assertThat(lead.send("PUT", "/v1/teams/shop/members/ada", "{'role': 'viewer'}")
                        .get("warning"))
                .contains("until ada signs in again");
        assertThat(lead.delete("/v1/teams/shop/members/ada").get("warning")).contains("until ada signs in again");
    }

    @Test
    void withNoRoleGivenANewcomerWaitsForAnAdmin() throws IOException {
        startWith("require hd example.com");
        provider.userInfo = json("{'sub': 'u1'}");
        refused(attempt(ADA), 403, "'hd'");
        provider.userInfo = json("{'sub': 'u1', 'hd': 'example.com'}");
        refused(attempt(ADA), 403, "an admin can now give one");
        String path =
                "/v1/users/" + admin.get("/v1/users").json().at("/0/user_id").asText();
        admin.send("PATCH", path, "{'role': 'viewer'}").expect(200);
        Client ada = signIn(ADA);
        ada.get("/v1/jobs").expect(200);

        admin.send("PATCH", path, "{'is_active': false}").expect(200);
        ada.get("/v1/jobs").expect(401);
        refused(attempt(ADA), 403, "deactivated");
    }

    @Test
    void onlyIssuerAndSubjectSayWhoItIs() throws IOException {
        startWith("default_role viewer");
        admin.post(
                        "/v1/users",
                        "{'username': 'Root', 'password': 'a long passphrase', 'role': 'admin', 'email': 'r@example.com'}")
                .expect(201);

        Client.Reply namesake = signIn("{'sub': 'u9', 'preferred_username': 'root', 'email': 'r@example.com'}")
                .get("/v1/users/me");
        assertThat(namesake.get("username")).matches("root-\\p{XDigit}{6}");
        assertThat(namesake.get("role")).isEqualTo("viewer");
        assertThat(namesake.json().get("email").isNull())
                .as("it is not verified")
                .isTrue();

        Client.Reply renamed = signIn(
                        "{'sub': 'u9', 'preferred_username': 'other', 'email': 'o@example.com', 'email_verified': true}")
                .get("/v1/users/me");
        assertThat(renamed.get("user_id")).isEqualTo(namesake.get("user_id"));
        assertThat(renamed.get("email")).isEqualTo("o@example.com");
        nobody.post("/v1/auth/login", "{'username': '%s', 'password': ''}".formatted(namesake.get("username")))
                .expect(401);
    }

    @Test
    void aWrongTokenIsRefusedAndAudited() throws IOException {
        startWith(GROUPS);
        Map.of(
                        "'aud': 'other'",
                        "audience",
                        "'aud': ['croniq', 'other']",
                        "audience",
                        "'azp': 'other'",
                        "audience",
                        "'iss': 'https://other.example.com'",
                        "issuer",
                        "'nonce': 'other'",
                        "nonce",
                        "'nonce': null",
                        "nonce",
                        "'exp': %d".formatted(now().getEpochSecond() - 61),
                        "expired",
                        "'nbf': %d".formatted(now().getEpochSecond() + 600),
                        "not valid yet",
                        "'sub': ''",
                        "subject")
                .forEach((fault, why) -> refused(
                        Trip.begin(nobody, "", provider, json(ADA).mergeIn(json("{" + fault + "}")))
                                .finish(nobody),
                        401,
                        why));

        provider.signer = claims -> {
            claims.remove("exp");
            return MockProvider.sign(claims, MockProvider.FIRST);
        };
        refused(attempt(ADA), 401, "no expiry");
        provider.signer = claims -> MockProvider.sign(claims, MockProvider.SECOND);
        refused(attempt(ADA), 401, "signature");
        provider.signer = claims -> {
            String[] parts = MockProvider.sign(claims, MockProvider.FIRST).split("\\.", -1);
            return MockProvider.sign(claims.put("sub", "u2"), MockProvider.FIRST)
                    .replaceFirst("[^.]*$", parts[2]);
        };
        refused(attempt(ADA), 401, "signature");
        for (String end : List.of("", ".", ".AAAA")) {
            provider.signer = claims -> MockProvider.unsigned(JsonObject.of("alg", "none"), claims) + end;
            refused(attempt(ADA), 401, "signature");
        }

        assertThat(admin.get("/v1/users").json()).isEmpty();
        assertThat(admin.get("/v1/audit?action=auth.login_failed").json()).hasSize(15);
    }

    @Test
    void anAnswerWorksOnceAndOnlyInTheBrowserThatAskedForIt() throws IOException {
        startWith(GROUPS);
        Trip trip = Trip.begin(nobody, "", provider, json(ADA));
        Trip other = Trip.begin(nobody, "", provider, json(ADA));
        refused(new Trip("a=b", trip.query()).finish(nobody), 401, "did not begin in this browser");
        refused(new Trip(other.cookie(), trip.query()).finish(nobody), 401, "did not begin in this browser");
        refused(
                new Trip(trip.cookie(), trip.query() + "&iss=https://other.example.com").finish(nobody),
                401,
                "another issuer");
        String stolenCode = other.query().replaceFirst("&.*", "") + trip.query().replaceFirst("[^&]*", "");
        refused(new Trip(trip.cookie(), stolenCode).finish(nobody), 401, "refused the code");

        trip.finish(nobody).expect(302);
        refused(trip.finish(nobody), 401, "refused the code");

        provider.forgetsCodes = false;
        Trip twice = Trip.begin(nobody, "", provider, json(ADA));
        twice.finish(nobody).expect(302);
        refused(twice.finish(nobody), 401, "has been used");

        Trip late = Trip.begin(nobody, "", provider, json(ADA));
        advance(Duration.ofMinutes(11));
        refused(late.finish(nobody), 401, "more than 10 minutes");
    }

    @Test
    void aSignInEndsOnlyOnThisServer() throws IOException {
        startWith(GROUPS);
        for (String foreign : List.of(
                "https://other.example.com",
                "//other.example.com",
                "/\\other.example.com",
                "/\t/other.example.com",
                "javascript:1",
                "jobs")) {
            assertThat(nobody.get("/v1/auth/oidc/login?next=" + URLEncoder.encode(foreign, StandardCharsets.UTF_8))
                            .expect(400)
                            .get("field"))
                    .isEqualTo("next");
        }
        assertThat(nobody.with("X-Forwarded-Host", "other.example.com")
                        .get("/v1/auth/oidc/login?redirect_uri=https://other.example.com")
                        .header("Location"))
                .contains("tenant=1&", "cron.example.com")
                .doesNotContain("other");
        assertThat(Trip.begin(nobody, "?next=/jobs/a:b%3Ftab%3D1", provider, json(ADA))
                        .finish(nobody)
                        .header("Location"))
                .isEqualTo("/jobs/a:b?tab=1");
    }

    @Test
    void belowAPathEveryRedirectAndCookieStaysBelowIt() throws IOException {
        environment.put("CRONIQ_APP_URL", "https://example.com/ops/cron/");
        startWith(GROUPS + "post_login_redirect /runners");
        Client.Reply start = nobody.get("/ops/cron/v1/auth/oidc/login").expect(302);
        assertThat(start.header("Location")).contains("%2Fops%2Fcron%2Fv1%2Fauth%2Foidc%2Fcallback");
        assertThat(start.header("Set-Cookie")).contains("Path=/ops/cron/v1/auth/oidc;");

        Client.Reply back = attempt(ADA).expect(302);
        assertThat(back.header("Location")).isEqualTo("/ops/cron/runners");
        assertThat(back.headers().allValues("Set-Cookie"))
                .isNotEmpty()
                .allMatch(line -> line.contains("Path=/ops/cron/"));
        assertThat(Trip.begin(nobody, "?next=/jobs", provider, json(ADA))
                        .finish(nobody)
                        .header("Location"))
                .isEqualTo("/ops/cron/jobs");
    }

    @Test
    void aNewKeyCountsAtOnceAndTheProviderIsAskedAgainEachDay() throws IOException {
        startWith(GROUPS);
        Client.Reply first = Trip.refresh(nobody, attempt(ADA).expect(302));
        Client token = nobody.key(nobody.bearer(first.get("access_token"))
                .post("/v1/users/me/tokens", "{'name': 't'}")
                .get("token"));
        provider.key = MockProvider.SECOND;
        attempt(ADA).expect(302);

        advance(Duration.ofMinutes(23 * 60 + 30));
        Client.Reply last = Trip.refresh(nobody, first).expect(200);
        advance(Duration.ofMinutes(31));
        nobody.bearer(last.get("access_token")).get("/v1/jobs").expect(401);
        Trip.refresh(nobody, last).expect(401);

        token.get("/v1/jobs").expect(200);
        advance(Duration.ofDays(30));
        token.get("/v1/jobs").expect(401);
    }

    @Test
    void theCommandLineBorrowsABrowsersSignIn() throws IOException {
        startWith(GROUPS);
        Client ada = signIn(ADA);
        String approval = "{'code': '%s'}".formatted(Texts.sha256("secret").substring(0, 16));
        assertThat(ada.post("/v1/auth/command-line/approve", approval)
                        .expect(400)
                        .get("error"))
                .isEqualTo("unknown_code");
        nobody.post("/v1/auth/command-line/collect", "{'secret': 'secret'}").expect(409);
        nobody.key(ada.post("/v1/users/me/tokens", "{'name': 't'}").get("token"))
                .post("/v1/auth/command-line/approve", approval)
                .expect(403);
        ada.post("/v1/auth/command-line/approve", approval).expect(204);

        String token = nobody.post("/v1/auth/command-line/collect", "{'secret': 'secret'}")
                .expect(200)
                .get("access_token");
        assertThat(nobody.bearer(token).get("/v1/users/me/sign-ins").json().findValuesAsText("expires_at"))
                .hasSize(2)
                .containsOnly(ada.get("/v1/users/me/sign-ins")
                        .json()
                        .at("/0/expires_at")
                        .asText());
        nobody.post("/v1/auth/command-line/collect", "{'secret': 'secret'}").expect(409);
    }

    @Test
    void aProviderThatIsDownOrWrongIsNamedAndStopsNothingElse() throws IOException {
        startWith(GROUPS);
        Client ada = signIn(ADA);
        provider.faults.put(
                "/token", request -> MockProvider.answer(request, 401, JsonObject.of("error", "invalid_client")));
        refused(attempt(ADA), 503, "check client_id and client_secret");
        provider.faults.put(
                "/token",
                request -> request.response()
                        .setStatusCode(307)
                        .putHeader("Location", "/elsewhere")
                        .end());
        refused(attempt(ADA), 503, "token_endpoint");
        assertThat(provider.requests).doesNotContain("/elsewhere");

        Map.of(
                        "<html>",
                        "no JSON object",
                        "[" + "1,".repeat(600_000) + "1]",
                        "no JSON object",
                        "{\"issuer\": \"https://other.example.com\"}",
                        "calls itself https://other.example.com",
                        "{\"issuer\": \"%s\"}".formatted(provider.url),
                        "names no authorization_endpoint")
                .forEach((answer, why) -> {
                    provider.faults.put(
                            "/.well-known/openid-configuration",
                            request -> request.response().end(answer));
                    advance(Duration.ofSeconds(6));
                    refused(nobody.get("/v1/auth/oidc/login"), 503, why);
                });

        provider.faults.clear();
        advance(Duration.ofSeconds(6));
        attempt(ADA).expect(302);

        provider.close();
        Client.Reply page =
                nobody.with("Accept", "text/html").get("/v1/auth/oidc/login").expect(302);
        assertThat(page.header("Location")).isEqualTo("/");
        assertThat(URLDecoder.decode(Trip.cookie(page, "croniq_sign_in"), StandardCharsets.UTF_8))
                .contains(provider.url, "cannot be reached");
        ada.get("/v1/jobs").expect(200);
        nobody.get("/ready").expect(200);
    }

    @Test
    void aSlowProviderIsGivenUpOn() {
        WebCaller web = new WebCaller(Map.of());
        Issuer issuer = new Issuer(provider.vertx, web, InstantSource.system(), provider.url, Duration.ofSeconds(1));
        CodeFlow flow = new CodeFlow(
                provider.vertx, web, issuer, new OidcSettings(provider.url, "croniq", "/", OidcBlock.UNSET));
        provider.faults.put("/token", request -> {});
        provider.faults.put("/keys", request -> {});

        assertThatThrownBy(() -> flow.finish(new Issuers.Attempt("s", "n", "v"), "code", null)
                        .await())
                .hasMessageContaining("did not answer within 1 s");
        assertThatThrownBy(() -> issuer.verify("a.b.c").await()).hasMessageContaining("did not answer within 1 s");
    }

    @Test
    void aPrivateAuthorityIsTrustedOnlyIfItIsNamed() throws Exception {
        HttpSettings.Tls tls = Certificates.selfSigned(folder, "ip:127.0.0.1");
        provider.close();
        provider = new MockProvider(tls);
        startWith(GROUPS);
        refused(nobody.get("/v1/auth/oidc/login"), 503, "CRONIQ_CA_FILE");

        croniq.close();
        environment.put("CRONIQ_CA_FILE", tls.certificate().toString());
        startWith(GROUPS);
        attempt(ADA).expect(302);
    }

    @Test
    void everyCallGoesThroughTheProxy() throws IOException {
        // The mock is its own proxy. This spelling of its address is not taken for loopback, and needs no lookup.
        environment.put("HTTP_PROXY", provider.url);
        provider.url = "http://[::ffff:127.0.0.1]:" + provider.port;
        startWith(GROUPS);
        provider.userInfo = json(ADA);
        assertThat(signIn("{'sub': 'u1'}").get("/v1/users/me").get("username")).isEqualTo("ada");
        assertThat(provider.requests).hasSize(4).allMatch(uri -> uri.startsWith("http://"));

        provider.userInfo = json(ADA).put("sub", "u2");
        refused(attempt("{'sub': 'u1'}"), 401, "another subject");
    }

    @Test
    void faultySettingsAreNamed() throws IOException {
        assertThatThrownBy(() -> start("oidc { issuer https://login.example.com }"))
                .hasMessageContaining("CRONIQ_OIDC_CLIENT_ID");
        Map.of(
                        "client_secret plain", "would be stored",
                        "redirect_url https://cron.example.com/", "does not lead back",
                        "group ops admin", "what its members get",
                        "default_role boss", "unknown value")
                .forEach((line, why) ->
                        assertThatThrownBy(() -> start(file(line))).hasMessageContaining(why));

        startWith(GROUPS);
        Files.writeString(folder.resolve("Croniqfile"), file("default_role admin"));
        croniq.reload().await();
        assertThat(signIn("{'sub': 'u5', 'preferred_username': 'new'}")
                        .get("/v1/users/me")
                        .get("role"))
                .isEqualTo("admin");
    }
}
