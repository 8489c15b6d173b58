package dev.croniq.insights;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.Api;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The clock starts at 10:00:30. */
class RoundsTest extends ServerFixture {
    @Test
    void aTriggeredRoundIsShownAndRunAgainThroughAStepThatWaitsForSeveral() {
        job("a:start");
        register("a:right", "after a:start");
        register("a:left", "after a:start");
        register("a:join", "after a:left a:right");
        register("a:alarm", "after a:join { on failure }");
        assertHas(admin.get("/v1/jobs/a:join/round"), "{'at': null, 'recent': []}");
        admin.post("/v1/jobs/a:join/rerun", "{}").expect(409);

        trigger("a:start");
        Instant first = now;
        assertThat(admin.post("/v1/jobs/a:left/rerun", "{}").expect(409).text()).contains("round_running");
        work("a:left", "a:right");
        pass(Duration.ofMinutes(5));
        trigger("a:start");
        Instant second = now;
        work();

        assertThat(round("a:join", first))
                .containsExactly(
                        "a:start completed",
                        "a:left dead",
                        "a:right dead",
                        "a:join It needs a:left, which failed.",
                        "a:alarm It needs a:join, which has not run.");
        assertHas(
                admin.get("/v1/jobs/a:join/round"),
                "{'at': '%s', 'recent': [{'at': '%1$s', 'failed': false}, {'at': '%s', 'failed': true}]}",
                second,
                first);

        assertHas(
                rerun("a:left", first).at("/left_out/0"),
                "{'job_key': 'a:join', 'note': 'It needs a:right, which failed.'}");
        admin.post("/v1/jobs/a:left/rerun", "{'at': '%s'}", first).expect(409);
        assertThat(work()).containsExactly("a:left " + first);
        assertRunsAsPromised("a:right", first, "a:right " + first, "a:join " + first);
        assertThat(admin.get("/v1/dead-letters")).isEmpty();
        // The scheduler has forgotten rounds that went well.
        for (Instant at : List.of(first, second, first)) {
            assertRunsAsPromised("a:left", at, "a:left " + at, "a:join " + at);
            assertRunsAsPromised("a:start", at, "a:start " + at, "a:left " + at, "a:right " + at, "a:join " + at);
        }
        assertThat(round("a:start", first)).endsWith("a:alarm It runs only if a:join fails.");
        admin.post("/v1/jobs/a:left/rerun", "{'at': '2031-01-01T00:00:00Z'}").expect(400);

        admin.post("/v1/trigger", "{'job_key': 'a:start', 'metadata': {'day': '1'}}")
                .expect(200);
        work();
        assertThat(admin.post("/v1/jobs/a:start/rerun", "{}").expect(409).text())
                .contains("had_parameters");
    }

    @Test
    void jobsWithTimesOfTheirOwnOrNoneKeepTheirRound() {
        register("a:x", "0 * * * *");
        register("a:y", "20 * * * *");
        register("a:load", "after a:x a:y");
        job("b:x");
        job("b:y");
        register("b:load", "after b:x b:y");
        register("c:load", "after a:x b:y");
        Instant x = Instant.parse("2031-03-03T11:00:00Z");
        Instant y = x.plusSeconds(1200);
        for (Instant at : List.of(y.minusSeconds(3600), x, y)) {
            pass(Duration.between(now, at));
            work();
        }
        List<Instant> triggered = new ArrayList<>();
        for (String key : List.of("b:x", "b:y", "b:x", "b:y")) {
            pass(Duration.ofMinutes(key.equals("b:x") ? 5 : 1));
            trigger(key);
            triggered.add(now);
            work();
        }

        assertRunsAsPromised("a:y", y, "a:y " + y, "a:load " + y);
        assertRunsAsPromised("a:load", y, "a:load " + y);
        assertRunsAsPromised("b:x", triggered.get(0), "b:x " + triggered.get(0), "b:load " + triggered.get(1));
        assertRunsAsPromised(
                "b:y", triggered.get(1), "b:y " + triggered.get(1), "b:load " + triggered.get(1), "c:load " + x);
        assertRunsAsPromised("a:x", x, "a:x " + x, "a:load " + y, "c:load " + x);

        Api team = client("'scopes': ['executions:read'], 'job_keys': ['c:*']");
        assertThat(team.get("/v1/jobs/c:load/round").get("steps")).hasSize(1);
    }

    @Test
    void onlyASuccessForTheRoundThatFailedLastEndsTheTrouble() throws IOException {
        job("a:start");
        register("a:load", "after a:start");
        trigger("a:start");
        Instant older = now;
        work("a:load");
        pass(Duration.ofMinutes(5));
        trigger("a:start");
        Instant last = now;
        work("a:load");
        restart();

        assertRunsAsPromised("a:load", older, "a:load " + older);
        assertThat(admin.get("/v1/attention").toString()).contains("a:load");
        assertRunsAsPromised("a:start", last, "a:start " + last, "a:load " + last);
        assertThat(admin.get("/v1/attention").toString()).doesNotContain("a:load");
    }

    @Test
    void aRerunAnnouncesWhatAFailureReleasesAndNoOldResultPassesForItsOwn() {
        job("a:1");
        register("a:2", "after a:1");
        register("a:3", "after a:2");
        register("a:4", "after a:3");
        register("a:alarm", "after a:2 { on failure }");
        register("a:call", "after a:alarm");
        register("a:tidy", "after a:2 { on always }");
        trigger("a:1");
        Instant at = now;
        work();

        JsonNode plan = rerun("a:1", at);
        assertThat(plan.get("runs").findValuesAsText("job_key")).containsExactly("a:1", "a:2", "a:3", "a:4", "a:tidy");
        assertHas(plan.at("/runs/4"), "{'note': 'It runs even if a:2 fails.'}");
        assertThat(plan.get("on_failure").findValuesAsText("job_key")).containsExactly("a:alarm", "a:call");
        assertThat(plan.get("left_out")).isEmpty();
        assertThat(round("a:1", at))
                .contains(
                        "a:1 queued",
                        "a:2 It waits for a:1, which has not ended.",
                        "a:3 It waits for a:2, which has not started.");
        assertHas(admin.get("/v1/jobs/a:1/round").at("/steps/3"), "{'waiting': true, 'execution': null}");

        work("a:2");
        assertThat(round("a:1", at))
                .containsExactly(
                        "a:1 completed",
                        "a:2 dead",
                        "a:3 It needs a:2, which failed.",
                        "a:4 It needs a:3, which has not run again.",
                        "a:alarm completed",
                        "a:call completed",
                        "a:tidy completed");
        JsonNode last = admin.get("/v1/jobs/a:1/round").at("/steps/3");
        assertHas(last, "{'waiting': false}");
        assertHas(last.get("earlier"), "{'state': 'completed'}");

        admin.post("/v1/jobs/a:2/deactivate", "").expect(200);
        rerun("a:2", at);
        String held =
                admin.get("/v1/jobs/a:1/round").at("/steps/1/execution/id").asText();
        assertThat(admin.post("/v1/jobs/a:1/rerun", "{}").expect(409).text())
                .contains("job 'a:2' is paused, and its run " + held);
        admin.post("/v1/jobs/a:2/activate", "").expect(200);
        work();
        assertThat(round("a:1", at)).contains("a:4 completed", "a:alarm It runs only if a:2 fails.");
    }

    private void assertRunsAsPromised(String key, Instant at, String... runs) {
        assertThat(rerun(key, at).get("runs").valueStream().map(RoundsTest::name))
                .containsExactlyInAnyOrder(runs);
        assertThat(work()).containsExactlyInAnyOrder(runs);
    }

    private JsonNode rerun(String key, Instant at) {
        pass(Duration.ofSeconds(1));
        return admin.post("/v1/jobs/" + key + "/rerun", "{'at': '%s'}", at)
                .expect(201)
                .json();
    }

    private List<String> round(String key, Instant at) {
        return admin.get("/v1/jobs/" + key + "/round?at=" + at)
                .get("steps")
                .valueStream()
                .map(step -> step.get("job_key").asText() + " "
                        + step.at("/execution/state").asText(step.get("why").asText()))
                .toList();
    }

    private void register(String key, String schedule) {
        admin.post("/v1/jobs/register", "{'job_key': '%s', 'schedule': '%s', 'max_retries': 1}", key, schedule)
                .expect(201);
    }

    /** Runs all that there is, of which these jobs fail. */
    private List<String> work(String... failing) {
        List<String> ran = new ArrayList<>();
        for (JsonNode taken = poll(admin, "r1", ""); !taken.isEmpty(); taken = poll(admin, "r1", "")) {
            for (JsonNode run : taken) {
                ran.add(name(run));
                boolean fails = List.of(failing).contains(run.get("job_key").asText());
                finish(run.get("execution_id").asText(), fails ? "failure" : "success", 5);
            }
        }
        return ran;
    }

    private static String name(JsonNode run) {
        return run.get("job_key").asText() + " "
                + Instant.parse(run.get("scheduled_for").asText());
    }
}
