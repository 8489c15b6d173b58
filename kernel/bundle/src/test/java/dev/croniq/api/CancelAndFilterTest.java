package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class CancelAndFilterTest extends ServerFixture {
    private static final String KEYED = "{'job_key': 'a:b', 'idempotency_key': 'k'}";

    @Test
    void aCancelFollowsRetriesAndFreesTheKeyAcrossARestart() throws IOException {
        admin.post("/v1/jobs", "{'job_key': 'a:b', 'max_retries': 3}").expect(201);
        String first = admin.post("/v1/trigger", KEYED).expect(200).get("execution_id");
        poll(admin, "r1", "");
        finish(first, "failure", 5);
        String retry = admin.get("/v1/executions/" + first).get("retry_id").asText();
        assertHas(admin.post("/v1/trigger", KEYED).json(), "{'execution_id': '%s', 'deduplicated': true}", first);

        for (int time = 0; time < 2; time++) {
            assertHas(admin.post("/v1/executions/" + first + "/cancel", "").json(), "{'execution_id': '%s'}", retry);
        }
        assertThat(admin.column("/v1/executions", "state")).containsExactlyInAnyOrder("failed", "cancelled");
        restart();

        JsonNode both = admin.post("/v1/trigger/batch", "{'triggers': [%s, %s]}".formatted(KEYED, KEYED))
                .json()
                .get("results");
        assertThat(both.findValuesAsText("deduplicated")).containsExactlyInAnyOrder("false", "true");
        String second = both.get(0).get("execution_id").asText();
        assertThat(both.findValuesAsText("execution_id")).containsOnly(second).doesNotContain(first);

        admin.post("/v1/executions/" + second + "/cancel", "").expect(200);
        assertHas(admin.post("/v1/trigger", KEYED).json(), "{'deduplicated': false, 'queued': 1}");
    }

    @Test
    void jobFiltersTakeGlobsWithinTheCallersJobs() {
        for (String key : List.of("db1:a", "db1:b", "db2:a")) {
            job(key);
            dead(key);
            admin.post("/v1/schedules", "{'job_key': '%s', 'cron_expression': '1h'}", key)
                    .expect(201);
        }

        for (String list : List.of("executions", "dead-letters", "schedules")) {
            assertThat(admin.column("/v1/" + list + "?job_key=db1:*", "job_key"))
                    .containsExactlyInAnyOrder("db1:a", "db1:b");
        }
        job("db1:hidden");
        trigger("db1:hidden");
        assertThat(client("'scopes': ['executions:read'], 'job_keys': ['db1:?']")
                        .column("/v1/executions?job_key=db1:*", "job_key"))
                .containsExactlyInAnyOrder("db1:a", "db1:b");
        admin.post("/v1/dead-letters/bulk-delete", "{'all': true, 'job_key': 'db1:*'}")
                .expect(200);
        assertThat(admin.column("/v1/dead-letters", "job_key")).containsExactly("db2:a");
    }
}
