package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.Api;
import dev.croniq.testing.Client.Reply;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The clock stands still, so no version can lean on it. */
class VersionsTest extends ServerFixture {
    /** @param body has a place for a number */
    record Thing(String method, String path, String body, Supplier<JsonNode> read) {
        String version() {
            return read.get().get("version").asText();
        }
    }

    @Test
    void ofEditsOfOneVersionOnlyOneIsSaved() throws IOException {
        List<Thing> things = things();
        for (Thing thing : things) {
            String first = thing.version();
            var edits = IntStream.range(1, 5)
                    .mapToObj(n -> CompletableFuture.supplyAsync(
                            () -> edit(thing, '"' + first + '"', n), task -> new Thread(task).start()))
                    .toList();
            assertThat(edits.stream().map(edit -> edit.join().status()))
                    .as(thing.path())
                    .containsExactlyInAnyOrder(200, 412, 412, 412);

            JsonNode saved = thing.read().get();
            assertHas(
                    edit(thing, first, 5).expect(412).json(),
                    "{'error': 'stale_version', 'version': '%s'}",
                    thing.version());
            assertThat(thing.read().get()).isEqualTo(saved);

            var reply = edit(thing, "\"other\", W/\"%s\"".formatted(thing.version()), 6)
                    .expect(200);
            assertThat(reply.header("ETag")).isEqualTo('"' + thing.version() + '"');
            edit(thing, "*", 7).expect(200);
        }

        List<String> versions = things.stream().map(Thing::version).toList();
        restart();
        assertThat(things.stream().map(Thing::version)).isEqualTo(versions);
    }

    @Test
    void aJobsVersionCoversItsSchedulesButNotItsRunsOrPause() {
        job("a:b");
        String first = admin.ask("/v1/jobs/a:b").header("ETag");
        dead("a:b");
        admin.post("/v1/jobs/a:b/deactivate", "").expect(200);
        assertThat(admin.ask("/v1/jobs/a:b").header("ETag")).isEqualTo(first);

        JsonNode read = admin.get("/v1/jobs/a:b");
        admin.post("/v1/schedules", "{'job_key': 'a:b', 'cron_expression': '1h'}")
                .expect(201);
        admin.put("/v1/jobs/a:b", "{'timeout': '1m', 'if_match': %s}", read.get("version"))
                .expect(412);
        // What was read may be sent back, and is no condition.
        admin.put("/v1/jobs/a:b", "{'timeout': '1m', 'version': %s}", read.get("version"))
                .expect(200);

        assertThat(matching(first).delete("/v1/jobs/a:b").expect(400).get("field"))
                .isEqualTo("If-Match");
        matching("").put("/v1/jobs/a:b", "{}").expect(400);
    }

    @Test
    void aUsersVersionOutlastsASignInAndATeamsCoversItsMembers() {
        String path = "/v1/users/" + user();
        admin.post("/v1/teams", "{'name': 'shop', 'job_keys': ['shop:*']}").expect(201);
        String team = admin.ask("/v1/teams/shop").header("ETag");
        String first = admin.ask(path).header("ETag");
        String token = nobody.post("/v1/auth/login", "{'username': 'ada', 'password': 'a long enough secret'}")
                .expect(200)
                .get("access_token");
        Api ada =
                new Api(nobody.client().with("Authorization", "Bearer " + token).with("If-Match", first));
        ada.send("PATCH", "/v1/users/me", "{'display_name': 'Ada'}").expect(200);
        ada.send("PATCH", "/v1/users/me", "{'display_name': 'Other'}").expect(412);

        admin.send("PATCH", path, "{'teams': [{'team': 'shop', 'role': 'viewer'}]}")
                .expect(200);
        matching(team).put("/v1/teams/shop/members/ada", "{'role': 'admin'}").expect(412);
        matching(team)
                .put("/v1/teams/shop/channels/chat", "{'definition': 'email a@shop.example'}")
                .expect(412);
        matching(admin.ask("/v1/teams/shop").header("ETag"))
                .put("/v1/teams/shop/members/ada", "{'role': 'admin'}")
                .expect(200);
    }

    private List<Thing> things() {
        job("a:b");
        String schedule = admin.post("/v1/schedules", "{'job_key': 'a:b', 'cron_expression': '1h'}")
                .get("trigger_id");
        String calendar =
                admin.post("/v1/calendars", "{'name': 'c', 'rules': ''}").get("calendar_id");
        String client = admin.post("/v1/api-clients", "{'name': 'c', 'scopes': ['jobs:read']}")
                .get("client_id");
        admin.post("/v1/teams", "{'name': 'shop', 'job_keys': ['shop:*']}").expect(201);
        admin.put("/v1/jobs/a:b/tasks/t", "{'run_at': '2032-01-01T00:00:00Z'}").expect(201);
        return List.of(
                thing("PUT", "/v1/jobs/a:b", "{'description': '%d'}"),
                thing("PUT", "/v1/schedules/" + schedule, "{'cron_expression': '%dm'}"),
                thing("PUT", "/v1/calendars/" + calendar, "{'name': 'c%d'}"),
                thing("PATCH", "/v1/users/" + user(), "{'display_name': '%d'}"),
                thing("PATCH", "/v1/teams/shop", "{'runner_ids': ['r%d']}"),
                thing("PUT", "/v1/jobs/a:b/tasks/t", "{'run_at': '2032-02-0%dT00:00:00Z'}"),
                thing("PUT", "/v1/maintenance", "{'note': '%d'}"),
                new Thing(
                        "PUT",
                        "/v1/api-clients/" + client,
                        "{'name': 'c%d'}",
                        () -> admin.get("/v1/api-clients")
                                .valueStream()
                                .filter(one -> one.get("client_id").asText().equals(client))
                                .findAny()
                                .orElseThrow()));
    }

    private Thing thing(String method, String path, String body) {
        return new Thing(method, path, body, () -> admin.get(path));
    }

    private String user() {
        return admin.post("/v1/users", "{'username': 'ada', 'password': 'a long enough secret', 'role': 'operator'}")
                .expect(201)
                .get("user_id");
    }

    private Reply edit(Thing thing, String ifMatch, int number) {
        return matching(ifMatch).send(thing.method(), thing.path(), thing.body().formatted(number));
    }

    private Api matching(String ifMatch) {
        return new Api(admin.client().with("If-Match", ifMatch));
    }
}
