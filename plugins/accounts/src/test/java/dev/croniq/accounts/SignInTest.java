package dev.croniq.accounts;

import static dev.croniq.accounts.Server.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.store.Document;
import dev.croniq.testing.Client;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignInTest {
    @Test
    void whenSignInsAreFullTheAccountWithTheMostGivesWay(@TempDir Path other) {
        try (Server first = new Server(other, Server.ADMIN)) {
            var own = first.login("admin", Server.PASSWORD);
            var busy = new Account.Reference(Caller.Type.APIKEY, "busy", "");
            String padding = "x".repeat(Table.MOST_CHARACTERS / 101);
            for (int i = 0; i < 101; i++) {
                var signIn =
                        new StoredSignIn("d" + i, busy, padding, Instant.parse("2999-01-01T00:00:00Z"), null, null);
                first.store
                        .documents()
                        .insert(Document.of("sign-in", "d" + i, signIn))
                        .await();
            }
            try (Server second = new Server(other, Server.ADMIN)) {
                second.signIn("admin");

                assertThat(second.store.documents().list("sign-in").await()).hasSize(3);
                second.refresh(own).expect(200);
            }
        }
    }

    private Server server;
    private Client anonymous;

    @BeforeEach
    void start(@TempDir Path directory) {
        server = new Server(
                directory, Map.of("CRONIQ_ADMIN_PASSWORD", PASSWORD, "CRONIQ_TRUSTED_PROXIES", "127.0.0.0/8"));
        anonymous = server.anonymous;
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void anAccessTokenIsAJwtThatLastsAnHour() {
        var tokens = server.login(" Admin", PASSWORD).expect(200);
        String[] parts = tokens.get("access_token").split("\\.", -1);
        assertThat(new String(Base64.getUrlDecoder().decode(parts[1]), StandardCharsets.UTF_8))
                .contains("\"iss\":\"croniq-v1\"", "\"role\":\"admin\"", "\"scopes\":[\"admin\"]");
        String unsigned = Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString("{\"alg\":\"none\"}".getBytes(StandardCharsets.UTF_8));
        for (String forged : List.of(
                unsigned + "." + parts[1] + ".",
                unsigned + "." + parts[1],
                parts[0] + "." + parts[1] + ".AAAA",
                "a.b.c",
                "croniq_x",
                "")) {
            anonymous.bearer(forged).get("/v1/who").expect(401);
        }
        Client admin = anonymous.bearer(tokens.get("access_token"));
        assertThat(admin.get("/v1/users/me").expect(200).get("last_login_at")).endsWith("Z");
        server.advance(Duration.ofHours(1));
        admin.get("/v1/who").expect(401);
        anonymous
                .bearer(server.refresh(tokens).expect(200).get("access_token"))
                .get("/v1/who")
                .expect(200);
    }

    @Test
    void aRefreshTokenWorksOnceAndExpires() {
        var first = server.login("admin", PASSWORD);
        var racing = IntStream.range(0, 8)
                .mapToObj(i -> anonymous.start("POST", "/v1/auth/refresh", first.text()))
                .toList();
        var won = racing.stream()
                .map(CompletableFuture::join)
                .filter(reply -> reply.status() != 401)
                .toList();
        assertThat(won).extracting(Client.Reply::status).containsExactly(200);
        server.advance(Duration.ofDays(7));
        server.refresh(won.get(0)).expect(401);

        server.login("admin", PASSWORD);
        var accounts = new Accounts(server.store, () -> Instant.now().plus(Duration.ofDays(8)), Scope::own);
        accounts.deleteExpired().await();
        assertThat(accounts.signIns.list().await()).hasSize(1);
    }

    @Test
    void logoutEndsThatSignInAtOnceWithItsPollsAndStreams() {
        var tokens = server.login("admin", PASSWORD);
        Client leaving = anonymous.bearer(tokens.get("access_token"));
        Client staying = server.signIn("admin");
        var poll = leaving.start("GET", "/v1/poll", "");
        var stream = leaving.lines("/v1/stream");
        await().until(() -> server.polls.size() == 1);

        anonymous.post("/v1/auth/logout", tokens.text()).expect(204);

        leaving.get("/v1/who").expect(401);
        poll.join().expect(401);
        assertThat(stream).contains("event: error");
        await().until(() -> server.polls.get(0).succeeded());
        server.refresh(tokens).expect(401);
        staying.get("/v1/who").expect(200);
        anonymous.post("/v1/auth/logout", tokens.text()).expect(204);
    }

    @Test
    void theCookieKeepsTheRefreshTokenFromScripts() {
        String login = "{'username':'admin','password':'%s','refresh_cookie':true}".formatted(PASSWORD);
        anonymous
                .with("Sec-Fetch-Site", "cross-site")
                .post("/v1/auth/login", login)
                .expect(403);
        var first = anonymous
                .with("X-Forwarded-Proto", "https")
                .post("/v1/auth/login", login)
                .expect(200);
        assertThat(first.text()).doesNotContain("refresh_token");
        assertThat(first.header("Set-Cookie"))
                .containsIgnoringCase("HttpOnly")
                .contains("Path=/v1/auth", "SameSite=Strict", "Secure");

        var second = withCookie(first).post("/v1/auth/refresh", "").expect(200);
        assertThat(second.text()).doesNotContain("refresh_token");
        assertThat(second.header("Set-Cookie")).doesNotContain("Secure");
        withCookie(first).post("/v1/auth/refresh", "").expect(401);
        anonymous.post("/v1/auth/refresh", "").expect(401);
        assertThat(withCookie(second).post("/v1/auth/logout", "").expect(204).header("Set-Cookie"))
                .contains("Max-Age=0");
        anonymous.bearer(second.get("access_token")).get("/v1/who").expect(401);
    }

    @Test
    void guessesAreThrottledOnlyWhereTheyComeFrom() {
        Client guesser = anonymous.with("X-Forwarded-For", "198.51.100.7, 192.0.2.1");
        var guesses = IntStream.range(0, 12)
                .mapToObj(i -> guesser.start("POST", "/v1/auth/login", "{'username':'admin','password':'wrong'}"))
                .toList();
        assertThat(guesses)
                .map(guess -> guess.join().status())
                .containsOnly(401, 429)
                .filteredOn(status -> status == 401)
                .hasSize(5);
        String right = "{'username':'admin','password':'%s'}".formatted(PASSWORD);
        var refused = anonymous
                .with("X-Forwarded-For", "198.51.100.8, 192.0.2.1")
                .post("/v1/auth/login", right)
                .expect(429);
        assertThat(Integer.parseInt(refused.header("Retry-After"))).isBetween(600, 901);
        anonymous.post("/v1/auth/login", right).expect(200);
        server.advance(Duration.ofMinutes(15));
        guesser.post("/v1/auth/login", right).expect(200);
    }

    @Test
    void aProxyMayAddTheClientsPort() {
        String right = "{'username':'admin','password':'%s'}".formatted(PASSWORD);
        for (String client : new String[] {"192.0.2.1", "[2001:db8::1]"}) {
            for (int port = 4000; port < 4005; port++) {
                anonymous
                        .with("X-Forwarded-For", client + ":" + port + ", 127.0.0.1:80")
                        .post("/v1/auth/login", "{'username':'admin','password':'wrong'}")
                        .expect(401);
            }
            anonymous
                    .with("X-Forwarded-For", client)
                    .post("/v1/auth/login", right)
                    .expect(429);
            anonymous
                    .with("X-Forwarded-For", "192.0.2.2:4000")
                    .post("/v1/auth/login", right)
                    .expect(200);
        }
    }

    @Test
    void aLocalResetEndsOpenStreamsAndGetsPastTheThrottle() {
        Client admin = server.signIn("admin");
        var stream = admin.lines("/v1/stream");
        IntStream.range(0, 30).forEach(i -> server.login("guess" + i, "wrong").expect(401));
        server.login("admin", PASSWORD).expect(429);

        String password = server.commandLine().resetPassword("admin", null).await();

        assertThat(stream).contains("event: error");
        admin.get("/v1/who").expect(401);
        server.login("admin", password).expect(200);
    }

    @Test
    void aPasswordChangeVoidsEveryToken() {
        var tokens = server.login("admin", PASSWORD);
        Client admin = anonymous.bearer(tokens.get("access_token"));
        Client personal = anonymous.bearer(
                admin.post("/v1/users/me/tokens", "{'name':'t'}").expect(201).get("token"));
        personal.get("/v1/who").expect(200);
        String change = "{'old_password':'%s','new_password':'%s'}";
        admin.post("/v1/users/me/change-password", change.formatted("wrong", "another one"))
                .expect(403);
        assertThat(admin.post("/v1/users/me/change-password", change.formatted(PASSWORD, "short"))
                        .expect(400)
                        .get("field"))
                .isEqualTo("new_password");

        admin.post("/v1/users/me/change-password", change.formatted(PASSWORD, "caf\u00e9 au lait"))
                .expect(204);

        admin.get("/v1/who").expect(401);
        personal.get("/v1/who").expect(401);
        server.refresh(tokens).expect(401);
        server.login("admin", PASSWORD).expect(401);
        server.login("admin", "cafe\u0301 au lait").expect(200);
    }

    @Test
    void aTicketWorksOnceBrieflyAndOnlyWhileItsCredentialDoes() {
        var tokens = server.login("admin", PASSWORD);
        Client admin = anonymous.bearer(tokens.get("access_token"));
        Supplier<String> url = () -> "/v1/who?ticket="
                + admin.post("/v1/auth/ticket", "").expect(200).get("ticket");
        String once = url.get();
        assertThat(anonymous.get(once).expect(200).get("name")).isEqualTo("admin");
        anonymous.get(once).expect(401);
        String late = url.get();
        server.advance(Duration.ofSeconds(30));
        anonymous.get(late).expect(401);
        String orphan = url.get();
        anonymous.post("/v1/auth/logout", tokens.text());
        anonymous.get(orphan).expect(401);
    }

    @Test
    void aStoreOutageIsNeverTakenForABadCredential() {
        Client known = anonymous.key(server.addClient("'scopes':['work:poll']").get("raw_key"));
        Client unseen = anonymous.key(server.addClient("'scopes':['work:poll']").get("raw_key"));
        var tokens = server.login("admin", PASSWORD);
        known.get("/v1/who").expect(200);

        server.storeDown = true;
        server.advance(Duration.ofMinutes(5));

        await().during(Duration.ofMillis(1200))
                .atMost(Duration.ofMinutes(1))
                .until(() -> known.get("/v1/who").status() == 200);
        unseen.get("/v1/who").expect(503);
        anonymous.bearer(tokens.get("access_token")).get("/v1/who").expect(503);
        server.refresh(tokens).expect(503);
        server.login("admin", PASSWORD).expect(503);
        server.storeDown = false;
        unseen.get("/v1/who").expect(200);
    }

    private Client withCookie(Client.Reply reply) {
        return anonymous.with("Cookie", reply.header("Set-Cookie").split(";", -1)[0]);
    }
}
