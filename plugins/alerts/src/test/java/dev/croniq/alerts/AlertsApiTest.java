package dev.croniq.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.Insides;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Documents;
import dev.croniq.testing.Api;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AlertsApiTest extends ServerFixture {
    private static final String JOB = "billing:invoice";

    private String more = "";

    @Override
    public String moreCroniqfile() {
        return """
                alerts {
                  channel ops { fake append "%s" }
                  rule outage { when store_down; expected_within 2s; channels ops }
                  rule trouble { when job_failed job_recovered job_output; channels ops }
                  %s
                }
                """.formatted(folder.resolve("received"), more);
    }

    private List<JsonNode> received(int count) {
        Path file = folder.resolve("received");
        return await().atMost(Duration.ofSeconds(60))
                .ignoreExceptions()
                .until(
                        () -> Files.readAllLines(file).stream()
                                .map(line -> Json.read(line, JsonNode.class))
                                .toList(),
                        alerts -> alerts.size() >= count);
    }

    private JsonNode awaitDelivery(String channel, Predicate<JsonNode> wanted) {
        return await().atMost(Duration.ofSeconds(60))
                .until(
                        () -> admin.get("/v1/alerts/deliveries?channel_name=" + channel)
                                .path(0),
                        wanted);
    }

    private void reloadWith(String channels) throws IOException {
        more = channels;
        Files.writeString(folder.resolve("Croniqfile"), moreCroniqfile());
        croniq.reload().await();
    }

    @Test
    void aMessageGivesTheJobTheCauseTheLastLinesAndALink() {
        job(JOB);
        String id = running(JOB);
        List<Map<String, String>> lines = IntStream.rangeClosed(1, 30)
                .mapToObj(i -> Map.of("message", "line " + i + " " + SECRET))
                .toList();
        admin.send("POST", "/v1/work/" + id + "/events", Json.write(lines)).expect(200);
        finish(id, "failure", 5);

        List<JsonNode> alerts = received(2);
        assertHas(
                alerts.get(0),
                "{'event': 'job_failed', 'job_key': '%s', 'error': 'boom', 'reason': 'dead_letter', 'link': '%s'}",
                JOB,
                croniq.url() + "/executions/" + id);
        assertThat(alerts.get(0).get("output").valueStream().map(JsonNode::asText))
                .hasSize(21)
                .startsWith("… (10 earlier lines)")
                .endsWith("line 30 ***");
        assertHas(alerts.get(1), "{'event': 'job_output'}");
        assertThat(alerts.get(1).get("output")).hasSize(30);
    }

    @Test
    void aLimitedCallerDoesNotLearnWhereTheServersChannelsLead() throws IOException {
        reloadWith("channel d { fake refuse }\nrule r { when job_failed; channels d }");
        job(JOB);
        dead(JOB);
        String id = awaitDelivery(
                        "d", delivery -> delivery.path("state").asText().equals("failed"))
                .get("delivery_id")
                .asText();
        Api limited = client("'scopes': ['alerts:read'], 'job_keys': ['billing:*']");
        for (String path : List.of("config", "deliveries", "deliveries/" + id)) {
            assertThat(admin.get("/v1/alerts/" + path).toString()).contains("no such room");
            assertThat(limited.get("/v1/alerts/" + path).toString())
                    .contains("its admin can see why")
                    .doesNotContain("no such room");
        }
        assertThat(limited.get("/v1/alerts/config").findValuesAsText("target")).containsOnly("a channel of the server");
    }

    @Test
    void notifiersThatThrowBlockOrHangDelayNoJobAndNoOtherChannel() throws IOException {
        reloadWith("""
                channel a { fake block }
                channel b { fake hang }
                channel c { fake throw {env.TOKEN} }
                channel d { fake refuse }""");
        job(JOB);
        dead(JOB);
        finish(running(JOB), "success", 5);

        assertThat(received(3))
                .extracting(alert -> alert.get("event").asText())
                .containsExactlyInAnyOrder("job_failed", "channel_broken", "job_recovered");
        awaitDelivery("d", delivery -> delivery.path("state").asText().equals("failed"));
        await().untilAsserted(() ->
                assertThat(admin.get("/v1/alerts/gaps").toString()).contains("cannot use  ***", "no such room"));
        assertThat(admin.get("/v1/alerts/config").toString()).doesNotContain(SECRET);
        assertThat(admin.column("/v1/alerts/deliveries?state=pending&job_key=*", "channel_name"))
                .containsExactlyInAnyOrder("a", "a", "b", "b", "c", "c");
    }

    @Test
    void aFailedDeliveryIsTriedAgainAfterARestart() throws IOException {
        Path late = folder.resolve("not-yet/received");
        reloadWith("channel late { fake append \"%s\" }".formatted(late));
        job(JOB);
        dead(JOB);
        String id = awaitDelivery("late", delivery -> delivery.path("attempts").asInt() == 1)
                .get("delivery_id")
                .asText();

        restart();
        Files.createDirectories(late.getParent());
        pass(Duration.ofSeconds(3));

        assertHas(
                awaitDelivery("late", delivery -> delivery.hasNonNull("delivered_at")),
                "{'attempts': 2, 'error': null}");
        assertThat(Files.readAllLines(late)).singleElement().asString().contains(id);
    }

    @Test
    void aStoreThatIsDownIsToldOfWithoutIt() throws Exception {
        job(JOB);
        try (Connection other = DriverManager.getConnection(
                        "jdbc:sqlite:" + folder.resolve("data/croniq.db") + "?busy_timeout=30000");
                Statement statement = other.createStatement()) {
            statement.execute("BEGIN IMMEDIATE");
            Insides.scheduler(croniq).tell(engine -> engine.catalog().pause(JOB, "a test", null));
            assertHas(received(1).get(0), "{'event': 'store_down'}");
            statement.execute("ROLLBACK");
        }
        assertHas(received(2).get(1), "{'event': 'store_back'}");
        awaitDelivery("ops", delivery -> delivery.path("kind").asText().equals("store_back"));
    }

    @Test
    void aFailedDeliveryCanBeSentAgainOnce() throws IOException {
        reloadWith("channel hook { fake refuse }");
        job(JOB);
        dead(JOB);
        String path = "/v1/alerts/deliveries/%s/resend"
                .formatted(awaitDelivery(
                                "hook",
                                delivery -> delivery.path("state").asText().equals("failed"))
                        .get("delivery_id")
                        .asText());
        assertThat(received(2)).anySatisfy(alert -> assertHas(alert, "{'event': 'channel_broken'}"));
        assertHas(admin.get("/v1/alerts/gaps").at("/broken_channels/0"), "{'name': 'hook', 'problem': 'no such room'}");

        reloadWith("channel hook { fake accept }");
        admin.post(path, "").expect(200);
        admin.post(path, "").expect(409);
        assertHas(received(3).get(2), "{'event': 'channel_back'}");
        assertThat(admin.column("/v1/alerts/deliveries?channel_name=hook&job_key=billing:*", "state"))
                .containsExactly("delivered");
        assertThat(admin.get("/v1/alerts/gaps").get("broken_channels")).isEmpty();
    }

    @Test
    void oldTroubleThatIsSentAgainLeavesNoIncidentOpen() throws IOException {
        reloadWith("channel hook { fake refuse }");
        job(JOB);
        dead(JOB);
        String id = awaitDelivery(
                        "hook", delivery -> delivery.path("state").asText().equals("failed"))
                .get("delivery_id")
                .asText();
        finish(running(JOB), "success", 5);

        reloadWith("channel hook { fake accept }");
        admin.post("/v1/alerts/deliveries/" + id + "/resend", "").expect(200);
        await().untilAsserted(() -> assertThat(admin.column(
                        "/v1/alerts/deliveries?channel_name=hook&job_key=billing:*&state=delivered", "kind"))
                .containsExactly("job_recovered", "job_failed"));
    }

    @Test
    void jobsWhoseFailureReachesNobodyAreNamed() {
        job(JOB);
        assertThat(admin.get("/v1/alerts/gaps").get("unheard_jobs")).isEmpty();
        admin.post("/v1/alerts/rules/trouble/disable", "{}").expect(200);
        assertThat(admin.get("/v1/alerts/gaps").get("unheard_jobs").toString()).contains(JOB);
    }

    @Test
    void aMuteTakesListsAndNamesWhatMatchesNoJob() {
        job(JOB);
        assertHas(
                admin.post(
                                "/v1/alerts/mutes",
                                "{'until': '2032-01-01T00:00:00Z', 'job_key': 'shpo:*, billing:*', 'job_keys': ['x:y']}")
                        .json(),
                "{'job_key': 'shpo:*, billing:*, x:y', 'unmatched': ['shpo:*', 'x:y']}");
        admin.post("/v1/alerts/mutes", "{'until': '2032-01-01T00:00:00Z', 'job_keys': []}")
                .expect(400);
        dead(JOB);

        assertThat(admin.column("/v1/alerts/deliveries", "state")).containsExactly("snoozed");
    }

    @Test
    void aSuccessThatThePluginDidNotSeeEndsTheStreak() throws IOException {
        job(JOB);
        dead(JOB);
        Documents documents = croniq.host().store().documents();
        Document.Key key = new Document.Key(Troubles.KIND, "job:" + JOB);
        awaitDelivery("ops", delivery -> delivery.hasNonNull("delivered_at"));
        Document failing = documents.find(key).await().orElseThrow();
        finish(running(JOB), "success", 5);
        awaitDelivery(
                "ops",
                delivery ->
                        delivery.path("kind").asText().equals("job_recovered") && delivery.hasNonNull("delivered_at"));
        // As the plugin would have left it, had it been away.
        documents.replace(documents.find(key).await().orElseThrow(), failing).await();
        restart();
        dead(JOB);

        assertHas(received(3).get(2), "{'title': '%s failed'}", JOB);
    }

    @Test
    void aJobThatIsMadeAgainStartsANewStreak() {
        job(JOB);
        dead(JOB);
        admin.send("DELETE", "/v1/jobs/" + JOB, "").expect(204);
        pass(Duration.ofSeconds(1));
        job(JOB);
        dead(JOB);

        assertHas(received(2).get(1), "{'title': '%s failed'}", JOB);
    }

    @Test
    void aTestSaysHowItWent() throws IOException {
        reloadWith("channel broken { fake refuse }");

        assertHas(admin.post("/v1/alerts/channels/ops/test", "").json(), "{'state': 'delivered', 'kind': 'test'}");
        assertHas(
                admin.post("/v1/alerts/channels/broken/test", "").json(),
                "{'state': 'failed', 'error': 'no such room'}");
        admin.post("/v1/alerts/channels/other/test", "").expect(404);
    }

    @Test
    void aClientOfSomeJobsNeitherSeesNorSilencesTheRest() {
        job(JOB);
        job("shop:restock");
        dead(JOB);
        dead("shop:restock");
        Api shop = client("'scopes': ['alerts:read', 'alerts:write', 'alerts:ack'], 'job_keys': ['shop:*']");

        assertThat(shop.column("/v1/alerts/deliveries", "job_key")).containsExactly("shop:restock");
        shop.post("/v1/alerts/rules/trouble/disable", "{}").expect(403);
        shop.post("/v1/jobs/" + JOB + "/alert-ack", "{}").expect(403);
        shop.post("/v1/jobs/shop:restock/alert-ack", "{'until': '2031-03-11T00:00:00Z'}")
                .expect(400);
        assertHas(shop.post("/v1/jobs/shop:restock/alert-ack", "{}").json(), "{'until': '2031-03-06T10:00:30.002Z'}");
    }
}
