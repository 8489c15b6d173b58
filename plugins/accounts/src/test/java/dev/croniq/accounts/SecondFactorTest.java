package dev.croniq.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.testing.Client;
import dev.croniq.testing.Reference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecondFactorTest {
    private static final String PASSWORD = "{'password': '%s'}".formatted(Server.PASSWORD);

    @TempDir
    Path directory;

    private Server server;
    private Client.Reply setup;

    @BeforeEach
    void start() {
        server = new Server(directory, Server.ADMIN);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private Client enrol(String username) {
        Client user = server.signIn(username);
        setup = user.post("/v1/users/me/totp/setup", "").expect(200);
        user.post("/v1/users/me/totp/confirm", "{'code': 'wrong'}").expect(400);
        assertThat(server.login(username, Server.PASSWORD).get("access_token"))
                .as("until it is confirmed")
                .isNotEmpty();
        user.post("/v1/users/me/totp/confirm", "{'code': '%s'}".formatted(code(0)))
                .expect(204);
        server.advance(Duration.ofSeconds(90));
        return user;
    }

    private String code(int stepsAhead) {
        return Totp.codeOf(setup.get("secret"), server.now().getEpochSecond() / 30 + stepsAhead);
    }

    private String recoveryCode(int index) {
        return setup.json().get("recovery_codes").get(index).asText();
    }

    private Client.Reply login(String code) {
        return server.anonymous.post("/v1/auth/login", withCode(code));
    }

    private static String withCode(String code) {
        return "{'username': 'admin', 'password': '%s', 'code': '%s'}".formatted(Server.PASSWORD, code);
    }

    @Test
    void codesAreThoseOfTheStandard() {
        String secret = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";
        assertThat(Totp.codeOf(secret, 59 / 30)).isEqualTo("287082");
        assertThat(Totp.codeOf(secret, 1_111_111_109 / 30)).isEqualTo("081804");
    }

    @Test
    void thePasswordAloneGivesOnlyAStepThatWorksOnce() {
        enrol("admin");
        Client.Reply step = server.login("admin", Server.PASSWORD).expect(200);
        Reference.API.check("POST", "/v1/auth/login", step);
        assertThat(step.json().fieldNames()).toIterable().containsExactly("requires_totp", "mfa_token");
        server.anonymous.bearer(step.get("mfa_token")).get("/v1/who").expect(401);
        server.anonymous
                .post("/v1/auth/login/enroll/totp/begin", "{'enroll_token': '%s'}".formatted(step.get("mfa_token")))
                .expect(401);

        String finish = "{'mfa_token': '" + step.get("mfa_token") + "', 'code': '%s'}";
        server.anonymous
                .post("/v1/auth/login/totp", finish.replace("%s", code(3)))
                .expect(401);
        server.anonymous
                .post("/v1/auth/login/totp", finish.replace("%s", code(0).replaceFirst("...", "$0 ")))
                .expect(200);
        server.anonymous
                .post("/v1/auth/login/totp", finish.replace("%s", code(1)))
                .expect(401);
    }

    @Test
    void aCodeWorksOnceEvenIfSentManyTimesAtOnce() {
        Client admin = enrol("admin");
        for (String code : List.of(code(0), recoveryCode(0))) {
            List<CompletableFuture<Client.Reply>> all = Stream.generate(
                            () -> server.anonymous.start("POST", "/v1/auth/login", withCode(code)))
                    .limit(4)
                    .toList();
            assertThat(all).map(reply -> reply.join().status()).containsExactlyInAnyOrder(200, 401, 401, 401);
        }
        assertThat(admin.get("/v1/users/me/totp").get("recovery_codes_left")).isEqualTo("9");

        admin.post("/v1/users/me/totp/recovery-codes/regenerate", "{'password': 'wrong'}")
                .expect(403);
        String fresh = admin.post("/v1/users/me/totp/recovery-codes/regenerate", PASSWORD)
                .json()
                .at("/recovery_codes/0")
                .asText();
        login(recoveryCode(1)).expect(401);
        login(fresh).expect(200);
        assertThat(admin.get("/v1/audit").text()).doesNotContain(setup.get("secret"), fresh);
    }

    @Test
    void wrongCodesLockForLongerEachTimeAndARecoveryCodeStillWorks() {
        Client admin = enrol("admin");
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 4; i++) {
                login("wrong").expect(401);
            }
            login("wrong").expect(429);
            login(code(0)).expect(429);
            server.advance(Duration.ofMinutes(16));
        }
        login(code(0)).expect(429);
        login(recoveryCode(0)).expect(200);
        login(code(0)).expect(200);
        assertThat(admin.get("/v1/audit?action=auth.locked_out").json()).hasSize(2);
    }

    @Test
    void itIsTurnedOffByItsUserAnAdminOrOnTheServer() {
        String id = server.addUser("ada", "viewer");
        Client ada = enrol("ada");
        Client narrow = ada.key(ada.post("/v1/users/me/tokens", "{'name': 'n', 'scopes': ['jobs:read']}")
                .get("token"));
        narrow.post("/v1/users/me/totp/disable", PASSWORD).expect(403);
        ada.post("/v1/users/me/totp/setup", "").expect(409);
        ada.post("/v1/users/me/totp/disable", PASSWORD).expect(204);

        enrol("ada");
        server.signIn("admin").delete("/v1/users/" + id + "/totp").expect(204);
        enrol("ada");
        server.commandLine().resetTotp("ADA").await();
        server.signIn("ada").get("/v1/who").expect(200);
    }

    @Test
    void whereItIsRequiredTheNextSignInSetsItUp() {
        Client.Reply before = server.login("admin", Server.PASSWORD);
        server.close();
        server = new Server(directory, Map.of("CRONIQ_REQUIRE_TOTP", "true"));
        server.refresh(before).expect(401);

        String token = server.login("admin", Server.PASSWORD).get("enroll_token");
        setup = server.anonymous
                .post("/v1/auth/login/enroll/totp/begin", "{'enroll_token': '%s'}".formatted(token))
                .expect(200);
        Client.Reply tokens = server.anonymous
                .post(
                        "/v1/auth/login/enroll/totp/confirm",
                        "{'enroll_token': '%s', 'code': '%s'}".formatted(token, code(0)))
                .expect(200);
        server.anonymous
                .bearer(server.refresh(tokens).expect(200).get("access_token"))
                .post("/v1/users/me/totp/disable", PASSWORD)
                .expect(409);
    }
}
