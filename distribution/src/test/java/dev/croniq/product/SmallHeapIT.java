package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.cli.RestClient;
import java.io.IOException;
import java.net.URI;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A server with 256 MiB refuses or serves whatever it is sent, and starts again with all that it accepted. */
class SmallHeapIT extends WithProduct {
    private Program server;
    private RestClient api;

    @BeforeEach
    void startServer() {
        product.env("CRONIQ_JAVA_OPTS", "-Xmx256m -XX:TieredStopAtLevel=1");
        product.write("Croniqfile", "job a:b { disabled; max_queue_depth 10000000; retry none }");
        server = product.server();
        api = product.api();
    }

    @Test
    void aBacklogOfWideText() {
        fillAndRestart(100, i -> Map.of("metadata", Map.of("k", "’" + "v".repeat(20_000) + i)));
    }

    @Test
    @Tag("long")
    void aBacklogOfLongKeys() {
        fillAndRestart(1000, i -> Map.of("idempotency_key", "%0200d".formatted(i)));
    }

    @Test
    @Tag("long")
    void aBacklogOfLongNames() {
        fillAndRestart(
                30,
                i -> Map.of(
                        "prefer",
                        IntStream.range(0, 256)
                                .mapToObj(name -> "%0128d%0128d".formatted(i, name))
                                .toList()));
    }

    @Test
    @Tag("long")
    void largeLogsAndListsArriveWhole() throws Exception {
        for (int i = 0; i < 1000; i += 50) {
            trigger(i, 50, n -> Map.of("metadata", Map.of("k", "v".repeat(60_000) + n)));
        }
        String id = poll().get(0);
        for (int i = 0; i < 50; i++) {
            api.post(
                    "/v1/work/%s/events".formatted(id),
                    Collections.nCopies(100, Map.of("message", "x".repeat(13_000))));
        }

        assertThat(count("/v1/executions/%s/logs".formatted(id), "seq")).isEqualTo(5000);
        assertThat(count("/v1/executions/%s/logs?after_seq=4000&limit=700".formatted(id), "seq"))
                .isEqualTo(700);
        assertThat(count("/v1/executions?limit=1000", "id")).isEqualTo(1000);
        assertThat(api.get("/v1/jobs/a:b/explain").at("/execution/metadata/k").asText())
                .hasSizeGreaterThan(60_000);
        restartWith(api.get("/health").get("queued").asInt());
    }

    @Test
    @Tag("long")
    void tenThousandLettersWithLongErrorsAreListedAndReplayed() throws Exception {
        for (int i = 0; i < 10_000; i += 100) {
            trigger(i, 100, n -> Map.of());
            var acks = poll().stream()
                    .map(id -> Map.of("execution_id", id, "status", "failure", "error", "e".repeat(16_000)))
                    .toList();
            api.post("/v1/work/poll", Map.of("runner_id", "r", "max_inflight", 0, "acks", acks));
        }

        assertThat(count("/v1/dead-letters?limit=1000", "id")).isEqualTo(1000);
        assertThat(api.post("/v1/dead-letters/bulk-replay", Map.of("all", true)).get("replayed"))
                .hasSize(10_000);
        restartWith(10_000);
    }

    private void fillAndRestart(int batch, IntFunction<Map<String, ?>> fields) {
        int accepted = 0;
        List<JsonNode> refused = List.of();
        while (refused.isEmpty()) {
            refused = trigger(accepted, batch, fields)
                    .valueStream()
                    .filter(result -> result.has("error"))
                    .toList();
            accepted += batch - refused.size();
        }
        assertThat(refused.get(0).get("error").asText()).isEqualTo("backlog_full");
        assertThat(api.get("/v1/executions?limit=200")).hasSize(200);
        restartWith(accepted);
        assertThat(poll()).isNotEmpty();
    }

    private void restartWith(int queued) {
        server.kill();
        server = product.server();
        assertThat(api.get("/health").get("queued").asInt()).isEqualTo(queued);
    }

    private JsonNode trigger(int first, int count, IntFunction<Map<String, ?>> fields) {
        var triggers = IntStream.range(first, first + count)
                .mapToObj(i ->
                        Json.MAPPER.<ObjectNode>valueToTree(fields.apply(i)).put("job_key", "a:b"))
                .toList();
        return api.post("/v1/trigger/batch", Map.of("triggers", triggers)).get("results");
    }

    private List<String> poll() {
        return api.post("/v1/work/poll", Map.of("runner_id", "r", "max_inflight", 10_000, "wait_ms", 0))
                .get("work")
                .findValuesAsText("execution_id");
    }

    /** How many different values the field has, in a list that is never held whole. */
    private long count(String path, String field) throws IOException {
        var connection = URI.create(product.url() + path).toURL().openConnection();
        connection.setRequestProperty("Authorization", "ApiKey " + Product.API_KEY);
        Set<String> seen = new HashSet<>();
        try (var items = Json.MAPPER.readerFor(JsonNode.class).<JsonNode>readValues(connection.getInputStream())) {
            items.forEachRemaining(
                    item -> assertThat(seen.add(item.get(field).asText())).isTrue());
        }
        return seen.size();
    }
}
