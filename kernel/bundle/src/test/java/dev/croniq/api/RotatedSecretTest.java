package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.feature.LocalTransport;
import dev.croniq.plugin.Json;
import dev.croniq.runner.shell.ShellRunner;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A secret is replaced while an attempt that was given it runs. */
class RotatedSecretTest extends ServerFixture {
    private static final String JOB = "file:sync";
    private static final String OLD = "old-first-line\nold-second-line";
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private String secret = OLD;

    @Override
    public String moreCroniqfile() {
        try {
            Files.writeString(folder.resolve("secret"), secret);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return """
                job file:sync {
                  every day at 03:00 { timezone UTC }
                  retry none
                  runner shell {
                    command "touch began; until [ -e go ]; do sleep 0.05; done; echo \\"using $KEY\\" >&2; false"
                    workdir "%1$s"
                    env { KEY {file.%1$s/secret} }
                  }
                }
                alerts {
                  channel ops { fake append "%1$s/received" }
                  rule trouble { when job_failed; channels ops }
                }
                """.formatted(folder);
    }

    private void rotate() throws IOException {
        // The new value is a part of the old, so masking with one after the other would leave the rest.
        secret = "old-first";
        Files.writeString(folder.resolve("secret"), secret);
        croniq.reload().await();
    }

    /** As a runner that knows nothing of masking. */
    private String takenByAStranger() {
        String id = trigger(JOB);
        JsonNode work = poll(admin, "r1", ", 'capabilities': ['shell-runner']").get(0);
        assertThat(work.get("metadata").has("__secrets")).isFalse();
        return id;
    }

    private void report(String id) {
        var lines = ("using " + OLD).lines().map(line -> Map.of("message", line));
        admin.send("POST", "/v1/work/" + id + "/events", Json.write(lines.toList()))
                .expect(200);
        var ack = Map.of("runner_id", "r1", "execution_id", id, "status", "failure", "error", "exit 1: using " + OLD);
        admin.send("POST", "/v1/work/ack", Json.write(ack)).expect(200);
    }

    private List<String> log(String id) {
        return admin.column("/v1/executions/" + id + "/logs", "message");
    }

    private void assertNothingKeepsIt(String id, String error) throws IOException {
        Path received = folder.resolve("received");
        await().atMost(PATIENCE).until(() -> Files.exists(received) && Files.size(received) > 0);
        assertThat(admin.get("/v1/executions/" + id).get("error").asText()).startsWith(error);
        assertThat(admin.get("/v1/dead-letters").toString()).contains(error);
        assertThat(Files.readString(received)).contains(error);
        try (var files = Files.walk(folder.resolve("data"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1)
                                .matches("(?s).*(old-first|first-line|second-line).*"))
                        .as(file.toString())
                        .isFalse();
            }
        }
        assertThat(Files.readString(received)).doesNotContain("old-", "-line");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theServerMasksForARunnerThatDoesNot(boolean restartFirst) throws IOException {
        String id = takenByAStranger();
        if (restartFirst) {
            restart();
        }
        rotate();
        report(id);

        assertThat(log(id)).containsExactly("using ***", "***");
        assertNothingKeepsIt(id, "exit 1: using ***");
    }

    @Test
    void whatNobodyCanMaskIsWithheld() throws IOException {
        String id = takenByAStranger();
        rotate();
        restart();
        restart();
        report(id);

        assertThat(log(id)).hasSize(2).allMatch(line -> line.startsWith("[withheld: "));
        assertNothingKeepsIt(id, "[withheld: ");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void ourRunnerMasksWhateverBecomesOfTheServer(boolean embedded) throws IOException {
        var builder = ShellRunner.from(Map.of("PATH", "/usr/bin:/bin")).dataDir(folder.resolve("runner"));
        if (embedded) {
            builder.transport(new LocalTransport(croniq.operations(), Runnable::run));
        } else {
            address = "127.0.0.1:" + croniq.url().getPort();
            builder.server(croniq.url().toString()).apiKey(KEY);
        }
        try (ShellRunner runner = builder.start()) {
            String id = trigger(JOB);
            await().atMost(PATIENCE).until(() -> Files.exists(folder.resolve("began")));
            rotate();
            if (!embedded) {
                restart();
            }
            Files.createFile(folder.resolve("go"));

            assertNothingKeepsIt(id, "exit 1: using ***");
            assertThat(log(id)).containsExactly("using ***", "***");
        }
    }
}
