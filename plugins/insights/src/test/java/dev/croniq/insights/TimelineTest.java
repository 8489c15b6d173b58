package dev.croniq.insights;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The clock starts at 10:00:30. */
class TimelineTest extends ServerFixture {
    private static final String PATH = "/v1/dashboard/timeline?";

    @Test
    void runsHaveTheirLengthAndPileUpAndFiresToComeHaveTheUsualOne() {
        register("a:daily", "0 12 * * *");
        register("a:step", "after a:daily");
        job("b:other");
        String daily = running("a:daily");
        String other = running("b:other", 2);
        pass(Duration.ofSeconds(20));
        finish(daily, "success", 20_000);
        finish(other, "failure", 20_000);

        JsonNode jobs = admin.get(PATH + "search=A:").get("rows");
        assertHas(
                jobs.at("/0/bars/0"),
                "{'kind': 'succeeded', 'execution_id': '%s', 'start': '2031-03-03T10:00:30.001Z', 'end': '2031-03-03T10:00:50.001Z'}",
                daily);
        assertHas(
                jobs.at("/0/bars/1"),
                "{'kind': 'coming', 'start': '2031-03-03T12:00:00Z', 'end': '2031-03-03T12:00:20Z'}");
        assertHas(jobs.at("/1/bars/0"), "{'kind': 'coming', 'start': '2031-03-03T12:00:20Z'}");
        assertHas(admin.get(PATH + "failed=true").at("/rows/0"), "{'key': 'b:other'}");

        JsonNode runner = admin.get(PATH + "rows=runners").at("/rows/0");
        assertHas(runner, "{'key': 'r1', 'peak': {'runs': 2, 'at': '2031-03-03T10:00:30.002Z'}}");
        assertHas(runner.at("/bars/1"), "{'job_key': 'b:other', 'kind': 'failed', 'lane': 1}");

        JsonNode limited =
                client("'scopes': ['executions:read'], 'job_keys': ['a:*']").get(PATH + "rows=runners");
        assertThat(limited.toString()).contains(daily).doesNotContain("b:other", "file:report");
        assertHas(limited.at("/rows/0"), "{'peak': null}");
        admin.ask(PATH + "from=2031-01-01T00:00:00Z&to=2031-03-01T00:00:00Z").expect(400);
    }

    @Test
    void anOutageIsMarkedAndAMonthOfMinutesIsAFewBars() throws IOException {
        register("a:often", "1m");
        stop();
        now = now.plus(Duration.ofMinutes(30));
        start();

        JsonNode month = admin.get(PATH + "limit=1&from=2031-03-03T00:00:00Z&to=2031-04-03T00:00:00Z");
        assertHas(month, "{'total': 2}");
        assertHas(month.at("/outages/0"), "{'cause': 'server_down', 'from': '2031-03-03T10:01:00Z', 'to': '%s'}", now);
        assertHas(month.at("/rows/0/skips/0"), "{'reason': 'missed', 'from': '2031-03-03T10:01:00Z'}");
        assertThat(month.at("/rows/0/bars")).hasSize(1);
        assertHas(month.at("/rows/0/bars/0"), "{'kind': 'coming', 'count': %d}", 31 * 1440 - 631);
    }

    @Test
    void aResultThatComesLateMakesNoLongerBarAndNoPile() {
        job("a:one");
        job("b:two");
        String late = running("a:one");
        pass(Duration.ofSeconds(10));
        finish(running("b:two", 2), "success", 0);
        finish(late, "success", 5000);

        JsonNode runner = admin.get(PATH + "rows=runners&search=:o").at("/rows/0");
        assertHas(runner.at("/bars/0"), "{'start': '2031-03-03T10:00:30.001Z', 'end': '2031-03-03T10:00:35.001Z'}");
        assertHas(admin.get(PATH + "rows=runners").at("/rows/0"), "{'key': 'r1', 'peak': null}");
    }

    @Test
    void aDrainedRunnerAndTheRunsThatWaitForItAreMarked() {
        String hour = PATH + "search=a:&from=2031-03-03T10:00:00Z&to=2031-03-03T11:00:00Z";
        job("a:one");
        finish(running("a:one"), "success", 0);
        admin.post("/v1/runners/r1/drain", "").expect(200);
        trigger("a:one");
        pass(Duration.ofSeconds(20));

        assertHas(admin.get(hour + "&rows=runners").at("/rows/0"), "{'key': 'r1', 'drained': true}");
        assertHas(admin.get(hour).at("/rows/0/waits/0"), "{'count': 1, 'until': null}");
        poll(admin, "r2", ", 'job_keys': ['a:*']");
        JsonNode row = admin.get(hour).at("/rows/0");
        assertThat(row.get("waits")).hasSize(1);
        assertThat(row.at("/waits/0/until")).isEqualTo(row.at("/bars/1/start"));
    }

    @ParameterizedTest
    @CsvSource({"skip, 10:01:10, 10:01:30", "queue, 10:01:05, 10:01:20", "replace, 10:01:00, 10:01:10"})
    void firesThatCannotOverlapAreNotStacked(String overlap, String second, String third) {
        admin.post(
                        "/v1/jobs/register",
                        "{'job_key': 'a:slow', 'schedule': 'every day at 02:00', 'overlap': '%s'}",
                        overlap)
                .expect(201);
        String first = running("a:slow");
        pass(Duration.ofSeconds(15));
        finish(first, "success", 15_000);
        admin.post("/v1/jobs/register", "{'job_key': 'a:slow', 'schedule': '10s', 'overlap': '%s'}", overlap);

        JsonNode bars = admin.get(PATH + "search=a:&from=2031-03-03T10:00:46Z&to=2031-03-03T10:05:00Z")
                .at("/rows/0/bars");
        assertHas(bars.get(1), "{'start': '2031-03-03T%sZ'}", second);
        assertHas(bars.get(2), "{'start': '2031-03-03T%sZ'}", third);
        JsonNode month = admin.get(PATH + "search=a:&from=2031-03-03T00:00:00Z&to=2031-04-03T00:00:00Z");
        assertThat(month.findValuesAsText("lane")).containsOnly("0");
    }

    private String running(String key, int atOnce) {
        trigger(key);
        return poll(admin, "r1", ", 'max_inflight': %d, 'job_keys': ['a:*', 'b:*']".formatted(atOnce))
                .at("/0/execution_id")
                .asText();
    }

    private void register(String key, String schedule) {
        admin.post("/v1/jobs/register", "{'job_key': '%s', 'schedule': '%s', 'timezone': 'UTC'}", key, schedule)
                .expect(201);
    }
}
