package dev.croniq.insights;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.ServerFixture;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class DashboardTest extends ServerFixture {

    @Test
    void jobsAreSearchedFilteredAndPaged() {
        admin.post("/v1/jobs", "{'job_key': 'a:one', 'tags': ['eu'], 'description': 'Sends Invoices'}");
        admin.post("/v1/jobs/register", "{'job_key': 'z:soon', 'schedule': '1m'}");
        job("b:two");
        admin.post("/v1/jobs/b:two/deactivate", "");

        assertThat(keys("search=invoice")).containsExactly("a:one");
        assertThat(keys("tag=eu")).containsExactly("a:one");
        assertThat(keys("job_key=b:two")).containsExactly("b:two");
        assertThat(keys("source=server")).containsExactly("file:report");
        assertThat(keys("source=other")).isEmpty();
        admin.post("/v1/teams", "{\"name\": \"bees\", \"job_keys\": [\"b:*\"]}").expect(201);
        assertThat(keys("team=bees")).containsExactly("b:two");
        assertThat(keys("show=paused")).containsExactly("b:two");
        assertThat(keys("show=upcoming")).containsExactly("z:soon", "file:report");
        assertThat(keys("offset=1&limit=2")).containsExactly("b:two", "file:report");
        assertHas(admin.get("/v1/dashboard/jobs?limit=1"), "{'total': 4}");
    }

    @Test
    void aJobNeedsAttentionUntilItsTroubleIsOver() {
        job("a:failing");
        String failed = dead("a:failing");
        trigger("file:report");

        JsonNode rows = admin.get("/v1/dashboard/jobs?show=attention").get("jobs");
        assertHas(
                rows.at("/0/trouble"),
                "{'kind': 'no_runner', 'detail': 'no shell runner is online to run its command'}");
        assertHas(rows.at("/1/trouble"), "{'kind': 'failing', 'detail': 'boom'}");
        assertHas(rows.at("/1/recent/0"), "{'id': '%s', 'state': 'dead', 'duration_ms': 5}", failed);

        finish(running("a:failing"), "success", 5);
        assertThat(keys("show=attention")).containsExactly("file:report");
    }

    @Test
    void aCallerSeesOnlyItsJobsAndNoHistoryWithoutThatScope() {
        job("a:one");
        dead("a:one");

        JsonNode page = client("'scopes': ['jobs:read'], 'job_keys': ['a:*']").get("/v1/dashboard/jobs");
        assertHas(page, "{'total': 1}");
        assertHas(page.at("/jobs/0"), "{'trouble': null, 'recent': []}");
    }

    @Test
    void theTimelineJoinsResultsAndFiresToCome() {
        job("a:one");
        dead("a:one");
        pass(Duration.ofMinutes(15));
        admin.post("/v1/jobs/register", "{'job_key': 'a:often', 'schedule': '5m'}");

        JsonNode timeline = admin.get("/v1/dashboard/overview").get("timeline");
        assertHas(timeline.get(23), "{'start': '2031-03-03T10:00:00Z', 'ok': 0, 'err': 1, 'planned': 0}");
        assertHas(timeline.get(24), "{'err': 0, 'planned': 2}");
        assertHas(timeline.get(25), "{'planned': 3}");
    }

    @Test
    void aMonthNamesWhatClosesEachDay() {
        String id = admin.column("/v1/calendars", "calendar_id").get(0);

        JsonNode days = admin.get("/v1/calendars/" + id + "/days?month=2031-12");
        assertThat(days).hasSize(31);
        assertHas(days.get(23), "{'date': '2031-12-24', 'closed_by': null}");
        assertThat(days.at("/24/closed_by").asText()).contains("12-25");
    }

    private List<String> keys(String query) {
        return admin.get("/v1/dashboard/jobs?" + query)
                .get("jobs")
                .valueStream()
                .map(row -> row.at("/job/job_key").asText())
                .toList();
    }
}
