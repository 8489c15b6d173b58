package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.ServerFixture;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SnoozeAndProgressTest extends ServerFixture {
    @Test
    void aSnoozeSpendsNoAttemptCountsAsNoFailureAndOutlastsARestart() throws Exception {
        job("a:b");
        admin.post("/v1/jobs/register", "{'job_key': 'a:next', 'schedule': 'after a:b'}")
                .expect(201);
        String first = running("a:b");

        snooze(first, ", 'retry_after_ms': 300000, 'error': 'rate limited'");
        snooze(first, ", 'retry_after_ms': 300000");
        restart();

        assertHas(get(first), "{'state': 'snoozed', 'error': 'snoozed for 5m: rate limited'}");
        String second = get(first).get("retry_id").asText();
        assertHas(get(second), "{'state': 'queued', 'origin': 'snooze', 'attempt': 1}");
        assertThat(admin.column("/v1/executions", "state")).containsExactly("queued", "snoozed");
        assertThat(admin.get("/v1/jobs/a:b/explain").toString()).contains("was snoozed by its handler");
        assertThat(poll(admin, "r1", ", 'job_keys': ['a:*']")).isEmpty();

        pass(Duration.ofMinutes(5));
        assertHas(poll(admin, "r1", ", 'job_keys': ['a:*']").get(0), "{'execution_id': '%s', 'attempt': 1}", second);
        finish(second, "success", 5);

        assertThat(admin.get("/v1/dead-letters")).isEmpty();
        assertThat(admin.column("/v1/executions?job_key=a:next", "state")).containsExactly("queued");
        assertHas(admin.get("/v1/jobs/a:b/stats"), "{'completed': 1, 'failed': 0}");
    }

    @Test
    void aSnoozedRunKeepsItsIdempotencyKeyAndIsCancelledByItsFirstId() {
        job("a:b");
        String trigger = "{'job_key': 'a:b', 'idempotency_key': 'k'}";
        String id = admin.post("/v1/trigger", trigger).get("execution_id");
        poll(admin, "r1", "");
        snooze(id, ", 'retry_after_ms': " + Long.MAX_VALUE);

        assertHas(admin.post("/v1/trigger", trigger).json(), "{'deduplicated': true}");
        admin.post("/v1/executions/" + id + "/cancel", "{}").expect(200);

        assertThat(admin.column("/v1/executions", "state")).containsExactly("cancelled", "snoozed");
    }

    @Test
    void aRunThatWasCancelledOrGivesNoDelayDoesNotComeBack() {
        job("a:b");
        String cancelled = running("a:b");
        admin.post("/v1/executions/" + cancelled + "/cancel", "{}").expect(200);
        snooze(cancelled, ", 'retry_after_ms': 0");
        String vague = running("a:b");
        snooze(vague, "");

        assertThat(admin.column("/v1/executions", "state")).containsExactly("dead", "cancelled");
        assertThat(get(vague).get("error").asText()).contains("retry_after_ms");
    }

    @Test
    void aSnoozedTaskIsFoundUnderItsIdUnlessItWasReplacedAsItRan() {
        job("a:b");
        admin.put("/v1/jobs/a:b/tasks/7", "{}");
        snooze(poll(admin, "r1", "").get(0).get("execution_id").asText(), ", 'retry_after_ms': 1000");
        assertHas(admin.get("/v1/jobs/a:b/tasks/7"), "{'state': 'queued', 'attempt': 1}");

        pass(Duration.ofSeconds(1));
        String again = poll(admin, "r1", "").get(0).get("execution_id").asText();
        admin.put("/v1/jobs/a:b/tasks/7", "{}");
        snooze(again, ", 'retry_after_ms': 1000");

        assertThat(admin.column("/v1/executions", "state")).containsExactly("queued", "cancelled", "snoozed");
    }

    @Test
    void aRunShowsItsProgressUntilItEnds() {
        job("a:b");
        String id = running("a:b");
        assertThat(get(id).get("progress").isNull()).isTrue();

        Map.of("42% (420 of 1000)", 42, "\\u001b[32m 7.5 %", 7, "all 100%", 100, "grew by 250%", -1, "copying", -1)
                .forEach((text, percent) -> {
                    admin.post("/v1/work/" + id + "/events", "[{'progress': true, 'message': '%s'}]", text)
                            .expect(200);
                    JsonNode progress = admin.get("/v1/executions").get(0).get("progress");
                    assertThat(progress.get("percent").asInt(-1)).as(text).isEqualTo(percent);
                    assertThat(text).endsWith(progress.get("text").asText());
                });

        finish(id, "success", 5);
        assertThat(get(id).get("progress").isNull()).isTrue();
    }

    @Test
    void aLineThatWaitedKeepsTheTimeAtWhichItWasWritten() {
        job("a:b");
        String id = running("a:b");
        admin.post(
                        "/v1/work/" + id + "/events",
                        "[{'message': 'a', 'age_ms': %d}, {'message': 'b', 'age_ms': 55000}, {'message': 'c', 'age_ms': -1}, {'message': 'd'}]",
                        Long.MAX_VALUE)
                .expect(200);

        assertThat(admin.column("/v1/executions/" + id + "/logs", "timestamp"))
                .map(Instant::parse)
                .containsExactly(now.minus(Duration.ofDays(7)), now.minusSeconds(55), now, now);
    }

    private void snooze(String id, String more) {
        admin.post("/v1/work/ack", "{'runner_id': 'r1', 'execution_id': '%s', 'status': 'snooze' %s}", id, more)
                .expect(200);
    }

    private JsonNode get(String id) {
        return admin.get("/v1/executions/" + id);
    }
}
