package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.Api;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A job and its schedules are saved in one call, whole or not at all. */
class JobWithSchedulesTest extends ServerFixture {
    private static final String SCHEDULES = "/v1/schedules?job_key=a:b";

    @Test
    void oneFaultyScheduleKeepsAllOfTheSaveFromHappening() {
        admin.post("/v1/jobs", "{'job_key': 'a:old', 'schedules': [{'cron_expression': '2h'}]}")
                .expect(201);
        JsonNode old = admin.get("/v1/jobs/a:old");
        int audited = admin.get("/v1/audit").size();
        Map.of(
                        "'cron_expression': 'after no:such'", "cron_expression",
                        "'cron_expression': 'every blursday'", "cron_expression",
                        "'cron_expression': 'once at 2020-01-01T00:00:00Z'", "cron_expression",
                        "'cron_expression': 'ephemeral every 5 minutes'", "cron_expression",
                        "'cron_expression': '1h', 'timezone': 'UTC'", "cron_expression",
                        "'timezone': 'UTC'", "cron_expression",
                        "'cron_expression': '5m', 'timezone': 'Mars/Base'", "timezone",
                        "'cron_expression': '5m', 'calendar': 'none'", "calendar",
                        "'cron_expression': '5m', 'window': 'late'", "window",
                        "'trigger_id': 'dsl:file:report'", "trigger_id")
                .forEach((faulty, field) -> List.of("a:b", "a:old")
                        .forEach(key -> assertThat(admin.post(
                                                "/v1/jobs",
                                                "{'job_key': '%s', 'timeout': '9m', 'schedules': [{'cron_expression': '1h'}, {%s}]}",
                                                key,
                                                faulty)
                                        .get("field"))
                                .as(faulty)
                                .isEqualTo("schedules[1]." + field)));
        admin.ask("/v1/jobs/a:b").expect(404);
        assertThat(admin.get("/v1/jobs/a:old")).isEqualTo(old);
        assertThat(admin.get("/v1/audit")).hasSize(audited);

        Api noSchedules = client("'scopes': ['jobs:write']");
        noSchedules.put("/v1/jobs/a:old", "{'timeout': '9m', 'schedules': []}").expect(403);
        admin.put("/v1/jobs/file:report", "{'schedules': []}").expect(409);
        assertThat(admin.get("/v1/jobs/a:old")).isEqualTo(old);
    }

    @Test
    void theListIsWhatTheJobHasFromThenOnAndCanBeSentTwice() throws IOException {
        String job = "{'job_key': 'a:b', 'schedules': [{'cron_expression': '1h'}, {'cron_expression': '5h'},"
                + " {'cron_expression': 'every day at 06:00 { spread 5m }', 'timezone': 'Asia/Tokyo'}]}";
        JsonNode first = admin.post("/v1/jobs", job).expect(201).json();
        assertThat(admin.post("/v1/jobs", job).json()).isEqualTo(first);
        List<String> ids = admin.column(SCHEDULES, "trigger_id");

        admin.put(
                        "/v1/jobs/a:b",
                        "{'timeout': '9m', 'schedules': [{'trigger_id': '%s'}, {'trigger_id': '%s', 'window': '05:00..07:00'},"
                                + " {'cron_expression': 'after file:report'}]}",
                        ids.get(0),
                        ids.get(2))
                .expect(200);
        admin.put("/v1/jobs/a:b", "{'priority': 'high'}").expect(200);
        admin.put("/v1/jobs/a:b", "{'if_match': %s, 'schedules': []}", first.get("version"))
                .expect(412);
        admin.send("PUT", "/v1/jobs/a:b", first.toString()).expect(400);
        restart();

        assertThat(admin.column(SCHEDULES, "cron_expression"))
                .containsExactlyInAnyOrder("1h", "every day at 06:00 { spread 5m }", "after file:report");
        assertHas(admin.get("/v1/schedules/" + ids.get(2)), "{'timezone': 'Asia/Tokyo', 'window': '05:00..07:00'}");
        assertThat(admin.column("/v1/audit?action=schedule.delete", "target_id"))
                .containsExactly(ids.get(1));
        pass(Duration.ofHours(1));
        assertThat(admin.get("/v1/executions?job_key=a:b")).hasSize(1);
    }
}
