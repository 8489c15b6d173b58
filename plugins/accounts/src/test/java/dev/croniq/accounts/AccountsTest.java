package dev.croniq.accounts;

import static dev.croniq.accounts.Server.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.operations.Role;
import dev.croniq.plugin.store.AuditLog;
import dev.croniq.plugin.store.Document;
import dev.croniq.testing.Client;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccountsTest {
    private Server server;
    private Client anonymous;
    private Client admin;

    @BeforeEach
    void start(@TempDir Path directory) {
        server = new Server(directory, Server.ADMIN);
        anonymous = server.anonymous;
        admin = server.signIn("admin");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void clientsAreBoundedByTheirSizeAndAFullTableCanBeMended() {
        String globs = "'job_keys':"
                + Json.write(
                        IntStream.range(0, 200).mapToObj("%0256d"::formatted).toList());
        String large = "{'name':'%%s','scopes':['jobs:read'],%s}".formatted(globs);
        String small =
                "/v1/api-clients/" + server.addClient("'scopes':['jobs:read']").get("client_id");
        String last = "";
        for (int i = 0; i < 40; i++) {
            last = admin.post("/v1/api-clients", large.formatted(i)).expect(201).get("client_id");
        }

        assertThat(admin.post("/v1/api-clients", large.formatted("c"))
                        .expect(409)
                        .get("message"))
                .contains("2 MiB");
        admin.send("PUT", small, "{%s}".formatted(globs)).expect(409);
        admin.send("PUT", small, "{'is_active':false}").expect(200);
        admin.send("PUT", "/v1/api-clients/" + last, "{'job_keys':[]}").expect(200);
        admin.post("/v1/api-clients", large.formatted("c")).expect(201);
    }

    @Test
    void keysAndTokensAreBoundedToo() {
        String client =
                admin.post("/v1/api-clients", "{'name':'c','scopes':['admin']}").get("client_id");
        for (String kind : List.of("api-key", "personal-token")) {
            server.store
                    .documents()
                    .insert(Document.of(kind, "x", "x".repeat(Table.MOST_CHARACTERS)))
                    .await();
        }

        admin.post("/v1/api-keys", "{'client_id':'%s'}".formatted(client)).expect(409);
        admin.post("/v1/users/me/tokens", "{'name':'t'}").expect(409);
    }

    @Test
    void changesToAClientOrKeyCountAtOnce() {
        var made = server.addClient("'scopes':['jobs:read']");
        assertThat(made.get("raw_key")).matches("croniq_[0-9a-f]{32}").startsWith(made.get("key_prefix"));
        String path = "/v1/api-clients/" + made.get("client_id");
        Client key = anonymous.key(made.get("raw_key"));
        var tokens = admin.post(path + "/tokens", "").expect(200);
        Client token = anonymous.bearer(tokens.get("access_token"));
        var stream = key.lines("/v1/stream");
        token.get("/v1/who").expect(200);

        admin.send("PUT", path, "{'scopes':['work:poll'],'job_keys':['etl:*']}").expect(200);
        assertThat(stream).contains("event: error");
        assertThat(key.get("/v1/who").text())
                .contains("work:poll", "etl:*")
                .isEqualTo(token.get("/v1/who").text());

        admin.send("PUT", path, "{'is_active':false}").expect(200);
        key.get("/v1/who").expect(401);
        server.refresh(tokens).expect(403);
        admin.send("PUT", path, "{'is_active':true}").expect(200);
        key.get("/v1/who").expect(200);
        token.get("/v1/who").expect(401);

        admin.delete("/v1/api-keys/" + made.get("key_id")).expect(204);
        admin.delete("/v1/api-keys/" + made.get("key_id")).expect(204);
        assertThat(server.store
                        .audit()
                        .list(new AuditLog.Filter(null, null, "api_key.revoke", null, null, null, null, 9))
                        .await())
                .hasSize(1);
        key.get("/v1/who").expect(401);
        assertThat(admin.get("/v1/api-keys?client_id=" + made.get("client_id")).text())
                .contains("revoked_at");
        admin.delete(path).expect(204);
        assertThat(admin.get("/v1/api-keys").json()).isEmpty();
        admin.delete(path).expect(404);
    }

    @Test
    void aLimitedCallerCannotBecomeStronger() {
        var own = server.addClient("'scopes':['api-clients:admin','api-keys:admin','users:admin','work:poll'],"
                + "'job_keys':['etl:*','db:?'],'capabilities':['gpu']");
        var strong = server.addClient("'scopes':['work:poll']");
        Client lead = anonymous.key(own.get("raw_key"));
        String client = "{'name':'x','scopes':[%s],'job_keys':[%s],'capabilities':[%s]}";
        lead.post("/v1/api-clients", client.formatted("'work:poll'", "'etl:eu:*','db:1'", "'gpu'"))
                .expect(201);
        for (String wider : List.of(
                client.formatted("'work:ack'", "'etl:*'", "'gpu'"),
                client.formatted("'work:poll'", "", "'gpu'"),
                client.formatted("'work:poll'", "'etl*'", "'gpu'"),
                client.formatted("'work:poll'", "'db:*'", "'gpu'"),
                client.formatted("'work:poll'", "'etl:*'", ""),
                client.formatted("'work:poll'", "'etl:*'", "'shell-runner'"))) {
            lead.post("/v1/api-clients", wider).expect(403);
            lead.send("PUT", "/v1/api-clients/" + own.get("client_id"), wider).expect(403);
        }
        String path = "/v1/api-clients/" + strong.get("client_id");
        lead.post("/v1/api-keys", "{'client_id':'%s'}".formatted(strong.get("client_id")))
                .expect(404);
        lead.delete("/v1/api-keys/" + strong.get("key_id")).expect(404);
        lead.post(path + "/tokens", "").expect(404);
        lead.send("PUT", path, client.formatted("'work:poll'", "'etl:*'", "'gpu'"))
                .expect(404);
        lead.delete(path).expect(404);
        lead.get("/v1/users/me").expect(403);
    }

    @Test
    void aUserManagerCannotTakeOverAStrongerUser() {
        String reads = Json.write(Role.VIEWER.scopes()).replace("]", ",'users:admin']");
        Client manager = anonymous.key(server.addClient("'scopes':" + reads).get("raw_key"));
        String user = "{'username':'eve','password':'%s','role':'%s'}";
        manager.post("/v1/users", user.formatted(PASSWORD, "operator")).expect(403);
        String eve = manager.post("/v1/users", user.formatted(PASSWORD, "viewer"))
                .expect(201)
                .get("user_id");
        manager.send("PATCH", "/v1/users/" + eve, "{'role':'admin'}").expect(403);
        String boss = "/v1/users/" + server.addUser("boss", "admin");
        manager.send("PATCH", boss, "{'password':'mine now!','role':'viewer'}").expect(403);
        manager.delete(boss).expect(403);
        server.signIn("eve").get("/v1/users").expect(403);
    }

    @Test
    void aPersonalTokenNeverExceedsItsMakerOrItsUser() {
        String path = "/v1/users/" + server.addUser("olga", "operator");
        Client olga = server.signIn("olga");
        olga.post("/v1/users/me/tokens", "{'name':'t','scopes':['admin']}").expect(403);
        var made = olga.post(
                        "/v1/users/me/tokens", "{'name':'t','scopes':['jobs:read','jobs:write'],'expires_in_hours':2}")
                .expect(201);
        Client token = anonymous.bearer(made.get("token"));
        token.post("/v1/users/me/tokens", "{'name':'t','scopes':['jobs:trigger']}")
                .expect(403);
        assertThat(olga.get("/v1/users/me/tokens").text())
                .contains(made.get("token_id"))
                .doesNotContain(made.get("token"));
        admin.delete("/v1/users/me/tokens/" + made.get("token_id")).expect(404);

        admin.send("PATCH", path, "{'role':'viewer'}").expect(200);
        assertThat(token.get("/v1/who").json().get("scopes").toString()).isEqualTo("[\"jobs:read\"]");

        var second = olga.post("/v1/users/me/tokens", "{'name':'u'}").expect(201);
        anonymous.bearer(second.get("token")).get("/v1/who").expect(200);
        olga.delete("/v1/users/me/tokens/" + second.get("token_id")).expect(204);
        anonymous.bearer(second.get("token")).get("/v1/who").expect(401);
        server.advance(Duration.ofHours(2));
        token.get("/v1/who").expect(401);
    }

    @Test
    void aTokenThatAPersonalTokenMakesDoesNotOutliveIt() {
        server.addUser("olga", "operator");
        var made = server.signIn("olga")
                .post("/v1/users/me/tokens", "{'name':'t','expires_in_hours':2}")
                .expect(201);
        Client token = anonymous.bearer(made.get("token"));

        for (String hours : new String[] {"null", "3"}) {
            assertThat(token.post("/v1/users/me/tokens", "{'name':'u','expires_in_hours':" + hours + "}")
                            .expect(201)
                            .get("expires_at"))
                    .isEqualTo(made.get("expires_at"));
        }
        assertThat(token.post("/v1/users/me/tokens", "{'name':'u','expires_in_hours':1}")
                        .get("expires_at"))
                .isLessThan(made.get("expires_at"));
    }

    @Test
    void aDeactivatedOrDeletedUserIsOutAtOnce() {
        String path = "/v1/users/" + server.addUser("vic", "viewer");
        admin.post("/v1/users", "{'username':'VIC','password':'12345678','role':'viewer'}")
                .expect(409);
        var tokens = server.login("vic", PASSWORD);
        Client vic = anonymous.bearer(tokens.get("access_token"));
        vic.send("PATCH", "/v1/users/me", "{'role':'admin'}").expect(400);
        vic.send("PATCH", "/v1/users/me", "{'email':'v@example.com','display_name':'Vic','role':'viewer'}")
                .expect(200);
        assertThat(vic.send("PATCH", "/v1/users/me", "{'email':null}").text())
                .contains("\"email\":null", "\"display_name\":\"Vic\"", "\"role\":\"viewer\"", "\"is_active\":true");

        admin.send("PATCH", path, "{'is_active':false}").expect(200);
        vic.get("/v1/who").expect(401);
        server.refresh(tokens).expect(403);
        server.login("vic", PASSWORD).expect(401);

        admin.send("PATCH", path, "{'is_active':true}").expect(200);
        vic.get("/v1/who").expect(401);
        Client again = server.signIn("vic");
        again.get("/v1/who").expect(200);
        admin.delete(path).expect(204);
        server.addUser("vic", "admin");
        again.get("/v1/who").expect(401);
    }

    @Test
    void theLastAdminStaysEvenInARace() {
        String first = "/v1/users/" + admin.get("/v1/users/me").get("user_id");
        admin.send("PATCH", first, "{'role':'viewer'}").expect(409);
        admin.send("PATCH", first, "{'is_active':false}").expect(409);
        Client root = anonymous.key(server.addClient("'scopes':['admin']").get("raw_key"));
        var deletions = Stream.of(first, "/v1/users/" + server.addUser("second", "admin"))
                .map(path -> root.start("DELETE", path, ""))
                .toList();
        assertThat(deletions).map(deletion -> deletion.join().status()).containsExactlyInAnyOrder(204, 409);
    }

    @Test
    void changesAreAuditedAndNoSecretIsKept() {
        var key = server.addClient("'scopes':['jobs:read']");
        String user = server.addUser("uma", "viewer");
        admin.send("PATCH", "/v1/users/" + user, "{'role':'operator','password':'a new secret'}")
                .expect(200);
        String token = admin.post("/v1/users/me/tokens", "{'name':'t'}").get("token");
        String refreshToken = server.login("admin", PASSWORD).get("refresh_token");

        var audit = admin.get("/v1/audit").expect(200);
        assertThat(audit.json().findValuesAsText("action"))
                .containsSubsequence(
                        "personal_token.create", "user.update", "user.create", "api_key.create", "api_client.create");
        var newest = admin.get("/v1/audit?limit=1&target_id=" + user).json().get(0);
        assertThat(newest.get("diff_json").asText())
                .isEqualTo("{\"role\":{\"from\":\"viewer\",\"to\":\"operator\"},\"password\":\"changed\"}");
        assertThat(admin.get("/v1/audit?target_id=%s&until_id=%s"
                                .formatted(user, newest.get("event_id").asText()))
                        .json()
                        .findValuesAsText("action"))
                .containsExactly("user.create");
        String stored = Stream.of("user", "api-key", "personal-token", "sign-in")
                .map(kind -> server.store.documents().list(kind).await().toString())
                .collect(Collectors.joining());
        assertThat(stored + audit.text())
                .contains("pbkdf2")
                .doesNotContain(PASSWORD, "a new secret", key.get("raw_key"), token, refreshToken);
        assertThat(audit.text()).doesNotContain("pbkdf2");
    }
}
