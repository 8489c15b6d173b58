package dev.croniq.insights;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class TrendTest extends ServerFixture {

    @Test
    void resultsAndLatenessFallOnTheDaysOfTheZone() {
        job("a:b");
        job("a:other");
        dead("a:other");
        run(Duration.ofSeconds(2), "success");
        pass(Duration.ofHours(6));
        run(Duration.ofSeconds(1), "success");
        run(Duration.ofSeconds(3), "failure");
        run(Duration.ofSeconds(40), "success");

        JsonNode tokyo = admin.get("/v1/jobs/a:b/trend?window=7d&tz=Asia/Tokyo");
        assertThat(tokyo.get("buckets")).hasSize(7);
        assertHas(tokyo.at("/buckets/4"), "{'completed': 0, 'failed': 0, 'late_median_ms': null}");
        assertHas(tokyo.at("/buckets/5"), "{'completed': 1, 'failed': 0, 'late_max_ms': 2000}");
        assertHas(
                tokyo.at("/buckets/6"),
                "{'start': '2031-03-03T15:00:00Z', 'completed': 2, 'failed': 1, 'late_median_ms': 3000, 'late_max_ms': 40000}");
        assertHas(admin.get("/v1/jobs/a:b/trend").at("/buckets/29"), "{'completed': 3, 'failed': 1}");
        assertHas(admin.get("/v1/jobs/a:b/trend?window=24h").at("/buckets/17"), "{'completed': 1}");
        admin.ask("/v1/jobs/no:such/trend").expect(404);
    }

    @Test
    void aFireThatWasMissedIsLateByTheOutage() throws IOException {
        admin.post("/v1/jobs/register", "{'job_key': 'a:b', 'schedule': '1h'}");
        stop();
        now = now.plus(Duration.ofMinutes(90)).minusSeconds(30);
        start();
        assertThat(poll(admin, "r1", ", 'job_keys': ['a:b']")).hasSize(1);

        assertHas(admin.get("/v1/jobs/a:b/trend").get("total"), "{'late_max_ms': 1800000}");
    }

    private void run(Duration wait, String status) {
        String id = trigger("a:b");
        pass(wait);
        poll(admin, "r1", ", 'job_keys': ['a:b']");
        finish(id, status, 5);
    }
}
