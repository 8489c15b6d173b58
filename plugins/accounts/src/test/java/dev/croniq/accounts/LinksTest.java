package dev.croniq.accounts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.croniq.testing.Client;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Invitations and password resets. */
class LinksTest {
    private static final String REQUEST = "/v1/auth/password-reset/request";

    private Server server;
    private Client admin;

    @BeforeEach
    void start(@TempDir Path directory) {
        server = new Server(
                directory,
                Map.of("CRONIQ_ADMIN_PASSWORD", Server.PASSWORD, "CRONIQ_APP_URL", "https://cron.example.com/"));
        admin = server.signIn("admin");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private String mailedToken(int number) {
        await().until(() -> server.mails.size() >= number);
        return server.mails
                .get(number - 1)
                .getValue()
                .replaceAll("(?s).*https://cron\\.example\\.com/[a-z-]+#(\\w+).*", "$1");
    }

    private static Client.Reply invite(Client as, String email, String role) {
        return as.post("/v1/invitations", "{'email': '%s', 'role': '%s'}".formatted(email, role));
    }

    private CompletableFuture<Client.Reply> accept(String token, String username) {
        return server.anonymous.start(
                "POST",
                "/v1/invitations/accept",
                "{'token': '%s', 'username': '%s', 'password': '%s'}".formatted(token, username, Server.PASSWORD));
    }

    private Client.Reply reset(String token, String password) {
        return server.anonymous.post(
                "/v1/auth/password-reset/confirm", "{'token': '%s', 'new_password': '%s'}".formatted(token, password));
    }

    @Test
    void anInvitationMakesOneUser() {
        assertThat(invite(admin, "ada@example.com", "operator")
                        .expect(201)
                        .json()
                        .get("mail_error")
                        .isNull())
                .isTrue();
        String token = mailedToken(1);
        assertThat(admin.get("/v1/invitations").text() + admin.get("/v1/audit").text())
                .contains("ada@example.com")
                .doesNotContain(token);
        accept(token, "ADMIN").join().expect(409);

        List<CompletableFuture<Client.Reply>> all =
                IntStream.range(0, 4).mapToObj(i -> accept(token, "ada" + i)).toList();
        assertThat(all).map(reply -> reply.join().status()).containsExactlyInAnyOrder(201, 401, 401, 401);
        assertThat(admin.get("/v1/users").json().findValuesAsText("role")).containsExactly("operator", "admin");
        assertThat(admin.get("/v1/invitations").json()).isEmpty();
    }

    @Test
    void aSecondInvitationReplacesTheFirst() {
        String first = invite(admin, "ada@example.com", "admin").get("token");
        String second = invite(admin, "Ada@example.com", "viewer").get("token");
        accept(first, "ada").join().expect(401);
        accept(second, "ada").join().expect(201);
    }

    @Test
    void anInvitationEndsWithItsTimeItsWithdrawalOrItsMakersRights() {
        String bobId = server.addUser("bob", "admin");
        Client.Reply byBob =
                invite(server.signIn("bob"), "bounce@example.com", "admin").expect(201);
        assertThat(byBob.get("mail_error")).isEqualTo("no such mailbox");
        admin.send("PATCH", "/v1/users/" + bobId, "{'role': 'operator'}").expect(200);
        accept(byBob.get("token"), "a").join().expect(401);
        assertThat(admin.get("/v1/invitations").json()).isEmpty();

        invite(
                        server.anonymous.key(
                                server.addClient("'scopes': ['users:admin']").get("raw_key")),
                        "a@example.com",
                        "admin")
                .expect(403);
        invite(admin, "a@example.com, b@example.com", "viewer").expect(400);
        admin.post(
                        "/v1/invitations",
                        "{'email': 'a@example.com', 'role': 'none', 'teams': [{'team': 'typo', 'role': 'viewer'}]}")
                .expect(400);

        Client.Reply withdrawn = invite(admin, "a@example.com", "viewer");
        admin.delete("/v1/invitations/" + withdrawn.get("invitation_id")).expect(204);
        accept(withdrawn.get("token"), "a").join().expect(401);

        String late = invite(admin, "a@example.com", "viewer").get("token");
        server.advance(Duration.ofDays(7));
        accept(late, "a").join().expect(401);
    }

    @Test
    void aResetRevealsNobodyAndWorksOnceWithinTheHour() {
        admin.send("PATCH", "/v1/users/me", "{'email': 'root@example.com'}").expect(200);
        for (String name :
                List.of("nobody", "nobody@example.com", "Admin", "ROOT@example.com", "admin", "admin", "admin")) {
            server.anonymous.post(REQUEST, "{'username': '%s'}".formatted(name)).expect(204);
        }
        String other = mailedToken(3);
        String token = mailedToken(1);
        assertThat(server.mails)
                .map(Map.Entry::getKey)
                .containsExactly("root@example.com", "root@example.com", "root@example.com");

        reset(token, "short").expect(400);
        reset(token, "a new password").expect(204);
        reset(token, "another password").expect(401);
        reset(other, "another password").expect(401);
        admin.get("/v1/who").expect(401);
        server.login("admin", "a new password").expect(200);

        int sent = server.mails.size();
        server.anonymous.post(REQUEST, "{'username': 'admin'}").expect(204);
        String late = mailedToken(sent + 1);
        server.advance(Duration.ofMinutes(61));
        reset(late, "another password").expect(401);
    }

    @Test
    void aResetEndsWithItsAddressAndCannotBeAskedForWithoutEnd() {
        admin.send("PATCH", "/v1/users/me", "{'email': 'old@example.com'}").expect(200);
        server.anonymous.post(REQUEST, "{'username': 'admin'}").expect(204);
        String token = mailedToken(1);
        admin.key(admin.post("/v1/users/me/tokens", "{'name': 'brief', 'expires_in_hours': 1}")
                        .get("token"))
                .send("PATCH", "/v1/users/me", "{'email': 'new@example.com'}")
                .expect(403);
        admin.send("PATCH", "/v1/users/me", "{'email': 'new@example.com'}").expect(200);
        reset(token, "a new password").expect(401);

        for (int i = 1; i < 20; i++) {
            server.anonymous.post(REQUEST, "{'username': 'nobody'}").expect(204);
        }
        server.anonymous.post(REQUEST, "{'username': 'nobody'}").expect(429);
    }
}
