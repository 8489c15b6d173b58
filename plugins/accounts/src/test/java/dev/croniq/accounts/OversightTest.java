package dev.croniq.accounts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.Client;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who is signed in, which keys are in use, and who failed to get in. */
class OversightTest {
    private static final String SIGN_INS = "/v1/users/me/sign-ins";

    @TempDir
    Path directory;

    private Server server;

    @BeforeEach
    void start() {
        server = new Server(
                directory, Map.of("CRONIQ_ADMIN_PASSWORD", Server.PASSWORD, "CRONIQ_TRUSTED_PROXIES", "127.0.0.1"));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private Client.Reply guess(String address, String username) {
        return server.anonymous
                .with("X-Forwarded-For", address)
                .post("/v1/auth/login", "{'username': '%s', 'password': 'wrong'}".formatted(username));
    }

    @Test
    void aPersonSeesAndEndsOnlyTheirOwnSignIns() {
        server.addUser("ada", "viewer");
        Client.Reply laptop = server.anonymous
                .with("User-Agent", "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0")
                .post("/v1/auth/login", "{'username': 'ada', 'password': '%s'}".formatted(Server.PASSWORD));
        server.advance(Duration.ofMinutes(1));
        Client phone = server.signIn("ada");
        server.advance(Duration.ofMinutes(1));
        Client here = server.signIn("ada");

        JsonNode all = here.get(SIGN_INS).json();
        assertThat(all).hasSize(3);
        assertThat(all.get(2).toString()).contains("Firefox on Linux", "127.0.0.1", "password");
        String path = SIGN_INS + "/" + all.at("/2/sign_in_id").asText();
        server.signIn("admin").delete(path).expect(404);
        here.delete(path).expect(204);
        server.anonymous.bearer(laptop.get("access_token")).get("/v1/who").expect(401);
        server.refresh(laptop).expect(401);

        phone.get("/v1/who").expect(200);
        here.delete(SIGN_INS + "?except=" + all.at("/0/sign_in_id").asText()).expect(204);
        phone.get("/v1/who").expect(401);
        assertThat(here.get(SIGN_INS).json()).hasSize(1);
    }

    @Test
    void aKeyExpiresAndItsLastUseOutlivesARestart() {
        String client = server.addClient("'scopes': ['jobs:read']").get("client_id");
        Client admin = server.signIn("admin");
        admin.post("/v1/api-keys", "{'client_id': '%s', 'expires_in_hours': 0}".formatted(client))
                .expect(400);
        String key = admin.post("/v1/api-keys", "{'client_id': '%s', 'expires_in_hours': 2}".formatted(client))
                .get("raw_key");
        assertThat(admin.get("/v1/api-keys").json().findValues("last_used_at")).isEmpty();

        server.anonymous.key(key).get("/v1/who").expect(200);
        JsonNode used = admin.get("/v1/api-keys").json().findValue("last_used_at");
        assertThat(used).isNotNull();
        await().until(() ->
                server.store.documents().list("api-key").await().toString().contains(used.asText()));

        server.close();
        server = new Server(directory, Map.of());
        server.advance(Duration.ofHours(2));
        server.anonymous.key(key).get("/v1/who").expect(401);
        assertThat(server.signIn("admin").get("/v1/api-keys").json().findValues("last_used_at"))
                .containsExactly(used);
    }

    @Test
    void failuresAndLockOutsAreAuditedWithinBounds() {
        for (int i = 0; i < 8; i++) {
            guess("192.0.2.1", "admin").expect(i < 5 ? 401 : 429);
        }
        guess("192.0.2.1", "my-secret-typed-here").expect(401);
        Client admin = server.signIn("admin");
        assertThat(admin.get("/v1/audit?action=auth.locked_out").json())
                .singleElement()
                .asString()
                .contains("admin", "192.0.2.1");
        assertThat(admin.get("/v1/audit?action=auth.login_failed").json())
                .hasSize(6)
                .asString()
                .doesNotContain("my-secret");

        for (int i = 0; i < 150; i++) {
            guess("198.51.100." + i, "admin").expect(401);
        }
        assertThat(admin.get("/v1/audit?action=auth.login_failed&limit=200").json())
                .hasSize(100);
        server.advance(Duration.ofMinutes(16));
        await().untilAsserted(() -> assertThat(
                        admin.get("/v1/audit?action=auth.failures_omitted").text())
                .containsPattern("count\\W+56\\b"));
    }

    @Test
    void withPasswordsOffOnlyALocalResetLetsSomebodyInAndOnlyForAnHour() {
        Client.Reply before = server.login("admin", Server.PASSWORD);
        server.close();
        server = new Server(directory, Map.of("CRONIQ_PASSWORD_LOGIN_ENABLED", "false"));
        server.refresh(before).expect(401);
        assertThat(server.login("admin", Server.PASSWORD).expect(403).text())
                .isEqualTo(server.login("nobody", "wrong").text())
                .contains("reset-password");

        String password = server.commandLine().resetPassword("admin", null).await();
        server.login("admin", Server.PASSWORD).expect(403);
        Client.Reply rescued = server.login("admin", password).expect(200);
        server.advance(Duration.ofMinutes(61));
        server.login("admin", password).expect(403);
        Client.Reply later = server.refresh(rescued).expect(200);
        server.advance(Duration.ofHours(11));
        server.refresh(later).expect(401);
    }
}
