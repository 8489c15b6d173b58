package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.ServerFixture;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BackfillAndPingTest extends ServerFixture {
    private static final String RANGE = "{'from': '2031-03-03T07:00:00Z', 'to': '2031-03-03T09:00:00Z' %s}";

    @Test
    void aBackfillLeavesOutWhatSucceededUnlessForced() {
        hourly();
        String id = admin.post("/v1/jobs/a:b/backfill", RANGE, "").expect(201).get("id");
        for (String result : List.of("success", "failure", "success")) {
            finish(poll(admin, "r1", "").get(0).get("execution_id").asText(), result, 5);
        }
        assertHas(admin.get("/v1/backfills/" + id), "{'state': 'completed', 'total': 3, 'succeeded': 2, 'failed': 1}");

        assertHas(dryRun(""), "{'total': 1, 'left_out': 2, 'slots': ['2031-03-03T08:00:00Z']}");
        assertHas(dryRun(", 'force': true"), "{'total': 3, 'left_out': 0}");
        assertThat(admin.column("/v1/jobs/a:b/backfills", "id")).containsExactly(id);
        assertThat(admin.column("/v1/executions", "backfill_id"))
                .containsOnly(id)
                .hasSize(3);
    }

    @Test
    void repeatingABackfillRedoesASlotFromTheStepThatFailed() {
        hourly();
        job("a:next");
        admin.post("/v1/schedules", "{'job_key': 'a:next', 'cron_expression': 'after a:b'}")
                .expect(201);
        String id = admin.post("/v1/jobs/a:b/backfill", RANGE, ", 'parallel': 1")
                .expect(201)
                .get("id");
        for (int run = 0; run < 6; run++) {
            finish(poll(admin, "r1", "").get(0).get("execution_id").asText(), run == 3 ? "failure" : "success", 5);
        }
        assertHas(admin.get("/v1/backfills/" + id), "{'failed': 1, 'failed_slots': ['2031-03-03T08:00:00Z']}");

        admin.post("/v1/jobs/a:b/backfill", RANGE, "").expect(201);
        JsonNode again = poll(admin, "r1", "").get(0);
        assertHas(again, "{'job_key': 'a:next', 'scheduled_for': '2031-03-03T08:00:00Z'}");
        finish(again.get("execution_id").asText(), "success", 5);
        assertHas(dryRun(""), "{'total': 0, 'left_out': 3}");
    }

    @Test
    void slotsOlderThanTheKeptHistoryNeedForce() {
        hourly();
        String year = "{'from': '2030-01-01T00:00:00Z', 'to': '2030-12-31T23:59:59Z', 'force': %s}";

        assertThat(admin.post("/v1/jobs/a:b/backfill", year, false).expect(409).get("error"))
                .isEqualTo("history_gone");
        assertHas(admin.post("/v1/jobs/a:b/backfill", year, true).expect(201).json(), "{'total': 8760, 'running': 2}");
    }

    @Test
    void historyThatKeepLastCutsNeedsForceToo() {
        hourly();
        admin.put("/v1/jobs/a:b", "{'keep_last': 1}").expect(200);
        dead("a:b");

        assertThat(admin.post("/v1/jobs/a:b/backfill", RANGE, "").expect(409).get("error"))
                .isEqualTo("history_gone");
    }

    @Test
    void aRangeThatIsEmptyBackwardsOrHugeIsRefused() {
        hourly();
        Map.of(
                        "'2031-03-03T07:10:00Z', 'to': '2031-03-03T07:20:00Z'", "no_slots",
                        "'2031-03-04T00:00:00Z', 'to': '2031-03-05T00:00:00Z'", "invalid_value",
                        "'1980-01-01T00:00:00Z', 'to': '2031-01-01T00:00:00Z'", "too_many")
                .forEach((range, error) -> assertThat(admin.post("/v1/jobs/a:b/backfill", "{'from': %s}", range)
                                .expect(400)
                                .get("error"))
                        .isEqualTo(error));
    }

    @Test
    void pingsNeedOnlyTheirUrlAndBecomeExecutionsWithOutput() {
        admin.post("/v1/jobs", "{'job_key': 'a:b', 'external_grace': '10m'}").expect(201);
        String url = admin.get("/v1/jobs/a:b/ping-url").get("path").asText();
        assertThat(url).matches("/ping/\\p{XDigit}{40}");

        String id = nobody.get(url + "/start").get("execution_id").asText();
        pass(Duration.ofSeconds(2));
        nobody.post(url + "/3", "disk full\n%s\0", SECRET).expect(200);

        assertHas(admin.get("/v1/executions/" + id), "{'state': 'failed', 'error': 'exit 3', 'duration_ms': 2000}");
        assertThat(admin.column("/v1/executions/" + id + "/logs", "message")).containsExactly("disk full", "***\uFFFD");
        nobody.ask(url + "/256").expect(400);
        nobody.get(admin.post("/v1/jobs/a:b/ping-url/rotate", "").expect(200).get("path"));
        nobody.ask(url).expect(404);
    }

    @Test
    void anHttpJobTakesTheRightsOfACommandAndIsChecked() {
        String job = "{'job_key': 'a:b', 'command': {'kind': 'http', 'url': '%s', 'headers': {'X-Key': '%s'}}}";

        client("'scopes': ['jobs:write']")
                .post("/v1/jobs", job, "http://127.0.0.1/x", "v")
                .expect(403);
        admin.post("/v1/jobs", job, "file:///x", "v").expect(400);
        admin.post("/v1/jobs", job, "http://127.0.0.1/x", "a\\r\\nb").expect(400);
        assertThat(admin.post("/v1/jobs", job, "http://127.0.0.1/" + SECRET, SECRET)
                        .expect(201)
                        .text())
                .doesNotContain(SECRET);
    }

    private void hourly() {
        job("a:b");
        admin.post("/v1/schedules", "{'job_key': 'a:b', 'cron_expression': '1h'}")
                .expect(201);
    }

    private JsonNode dryRun(String more) {
        return admin.post("/v1/jobs/a:b/backfill", RANGE, ", 'dry_run': true" + more)
                .expect(200)
                .json();
    }
}
