package dev.croniq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.product.Program;
import dev.croniq.store.postgres.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Takes minutes, so only {@code bin/faults} runs it. */
class BacklogTakeover {
    private static final int JOBS = 100;
    private static final int QUEUED = 1_000_000;
    private static final int BATCH = 1000;

    @Test
    void aNodeWithHalfAGibibyteTakesOverAMillion(@TempDir Path folder) throws IOException {
        try (PostgresServer postgres = PostgresServer.launch();
                Machine first = new Machine("first", folder);
                Machine second = new Machine("second", folder)) {
            String database = postgres.newDatabase();
            for (Machine node : List.of(first, second)) {
                node.product.write(
                        "Croniqfile",
                        IntStream.range(0, JOBS)
                                .mapToObj("job big:n%d { disabled; max_queue_depth 20000 }\n"::formatted)
                                .collect(Collectors.joining()));
                node.product.env("CRONIQ_DB", database).env("CRONIQ_JAVA_OPTS", "-Xmx512m");
                node.runs("server").start();
                Program.patiently().until(() -> !node.role().isEmpty());
            }

            fill(first);
            assertThat(first.product.api().get("/health").get("queued").asInt())
                    .as("accepted")
                    .isEqualTo(QUEUED);
            takeOver(first, second);
        }
    }

    /** Each execution has metadata of its own, so that nothing can be shared among them. */
    private static void fill(Machine leader) {
        for (int at = 0; at < QUEUED; at += BATCH) {
            var triggers = IntStream.range(at, at + BATCH)
                    .mapToObj(i -> Map.of("job_key", "big:n" + i % JOBS, "metadata", Map.of("order", "" + i)))
                    .toList();
            leader.product.api().post("/v1/trigger/batch", Map.of("triggers", triggers));
        }
    }

    private static void takeOver(Machine leader, Machine standby) {
        long began = System.nanoTime();
        leader.program.kill();
        Program.patiently()
                .until(() -> standby.role().equals("leader")
                        || !standby.program.process().isAlive());
        System.out.printf(
                "Took over %,d executions %,d ms after the kill%n", QUEUED, (System.nanoTime() - began) / 1_000_000);
        assertThat(standby.role())
                .as(standby.program.out() + standby.program.err())
                .isEqualTo("leader");
        JsonNode health = standby.product.api().get("/health");
        assertThat(health.get("queued").asInt()).isEqualTo(QUEUED);
    }
}
