package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RestoreIT extends WithProduct {
    @Test
    void workThatFinishedAfterTheBackupDoesNotRunAgain() {
        product.write("Croniqfile", "job a:done { disabled }\njob b:open { disabled }");
        Program server = product.server();
        for (String job : List.of("a:done", "b:open")) {
            product.api().post("/v1/trigger", Map.of("job_key", job));
        }
        product.run("backup", "copy.db").ok();
        JsonNode id = poll("a:done").at("/0/execution_id");
        product.api().post("/v1/work/ack", Map.of("runner_id", "r", "execution_id", id, "status", "success"));
        assertThat(product.run("restore", "copy.db").err()).contains("a server is using");
        server.kill();

        assertThat(product.run("restore", "copy.db").ok()).contains("croniq.db.replaced-");
        product.server().awaitOutput("Would run: a:done has 1 queued");
        assertThat(poll("*")).isEmpty();
        assertThat(product.run("maintenance").ok()).contains("restored from the backup of", "a:done", "b:open");
        assertThat(product.run("maintenance", "drop", "a:*").ok()).doesNotContain("a:done");
        product.run("maintenance", "off").ok();

        assertThat(poll("*").findValuesAsText("job_key")).containsExactly("b:open");
    }

    private JsonNode poll(String jobs) {
        return product.api()
                .post(
                        "/v1/work/poll",
                        Map.of("runner_id", "r", "job_keys", List.of(jobs), "max_inflight", 9, "wait_ms", 0))
                .path("work");
    }
}
