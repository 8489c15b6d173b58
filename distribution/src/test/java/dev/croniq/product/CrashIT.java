package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.cli.RestClient;
import java.nio.file.Files;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code -Dcroniq.kills=20} makes it longer; {@code -Dcroniq.seed} repeats the pauses between the kills. */
class CrashIT extends WithProduct {
    private static final int KILLS = Integer.getInteger("croniq.kills", 3);
    private static final long SEED = Long.getLong("croniq.seed", 1);
    private static final int DEPTH = 10;

    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean working = new AtomicBoolean(true);

    @Test
    void everySecondIsAccountedForOnceAndNoAcknowledgedResultIsLost() throws Exception {
        product.write("Croniqfile", """
                defaults { max_queue_depth %d; catch_up all; retry exponential }
                job tick:protocol { every 1 second }
                job tick:shell {
                  every 1 second
                  runner shell { command "echo $CRONIQ_EXECUTION_ID >> started; sleep 0.3" }
                }
                """.formatted(DEPTH));
        Program server = product.server();
        Program runner = product.runner();
        CompletableFuture<Void> worker = CompletableFuture.runAsync(this::work, task -> new Thread(task).start());
        Random random = new Random(SEED);
        try {
            for (int kill = 0; kill < KILLS; kill++) {
                Thread.sleep(random.nextInt(2500));
                server.kill();
                if (random.nextInt(3) == 0) {
                    // Killed again, somewhere in its start.
                    Program starting = product.start("server");
                    Thread.sleep(random.nextInt(1500));
                    starting.kill();
                }
                server = product.server();
            }
            Instant end = Instant.now().truncatedTo(ChronoUnit.SECONDS);
            Program.patiently().untilAsserted(() -> {
                assertAccountedFor("tick:protocol", end);
                assertAccountedFor("tick:shell", end);
            });
        } finally {
            working.set(false);
        }
        worker.join();
        runner.stop().ok();

        assertThat(executions("tick:protocol", "completed").findValuesAsText("id"))
                .isNotEmpty()
                .containsAll(acknowledged);
        // A stopped runner exits at once, and sees a running command out in the background.
        Program.patiently()
                .untilAsserted(() -> assertThat(Files.readAllLines(folder.resolve("started")))
                        .doesNotHaveDuplicates()
                        .containsExactlyInAnyOrderElementsOf(
                                executions("tick:shell", "completed").findValuesAsText("id")));
    }

    private void assertAccountedFor(String job, Instant end) {
        List<Instant> seconds = new ArrayList<>();
        for (JsonNode execution : executions(job, null)) {
            if (execution.path("attempt").asInt() == 1) {
                seconds.add(Instant.parse(execution.path("scheduled_for").asText()));
            }
        }
        for (JsonNode skip : product.api().get("/v1/jobs/" + job + "/skips")) {
            // Only a backlog beyond the job's depth may be skipped.
            assertThat(skip.path("reason").asText()).isIn("missed", "queue_full");
            Instant to = Instant.parse(skip.path("to").asText());
            if (skip.path("reason").asText().equals("missed")) {
                assertThat(seconds).contains(to.plusSeconds(1), to.plusSeconds(DEPTH));
            }
            seconds.addAll(secondsBetween(Instant.parse(skip.path("from").asText()), to));
        }
        assertThat(seconds).contains(end);
        assertThat(seconds.stream()
                        .filter(second -> !second.isAfter(end))
                        .sorted()
                        .toList())
                .isEqualTo(secondsBetween(Collections.min(seconds), end));
    }

    private static List<Instant> secondsBetween(Instant first, Instant last) {
        return Stream.iterate(first, at -> !at.isAfter(last), at -> at.plusSeconds(1))
                .toList();
    }

    private JsonNode executions(String job, String state) {
        return product.api().get(RestClient.query("/v1/executions", "job_key", job, "state", state, "limit", 1000));
    }

    /** A runner on the bare protocol, which knows exactly which results the server acknowledged. */
    private void work() {
        RestClient api = product.api();
        Deque<String> held = new ArrayDeque<>();
        while (working.get()) {
            try {
                while (!held.isEmpty()) {
                    api.post(
                            "/v1/work/ack",
                            Map.of("runner_id", "bare", "execution_id", held.peek(), "status", "success"));
                    acknowledged.add(held.remove());
                }
                Map<String, Object> poll = Map.of(
                        "runner_id",
                        "bare",
                        "instance_id",
                        "one",
                        "inflight",
                        List.of(),
                        "max_inflight",
                        5,
                        "wait_ms",
                        200);
                held.addAll(api.post("/v1/work/poll", poll).path("work").findValuesAsText("execution_id"));
            } catch (OperationException away) {
                assertThat(away.status()).as(away.getMessage()).isEqualTo(503);
                LockSupport.parkNanos(50_000_000);
            }
        }
    }
}
