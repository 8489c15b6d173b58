package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.feature.LocalTransport;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.runner.shell.ShellRunner;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A command's env_file, nice, umask and memory_limit, from the API to the runner. */
class ProcessSettingsTest extends ServerFixture {
    private static final String JOB = "{'job_key': 'a:lean', 'command': {'kind': 'shell', 'command': 'backup', %s}}";

    @Test
    void theyAreSetInJavaAndHonoured() throws IOException {
        admin.post("/v1/jobs", JOB, "'nice': 1").expect(201);
        Path secrets = Files.writeString(folder.resolve("secrets"), "TOKEN=sesame\n");
        Command command = Command.shell("nice; umask; echo ${#TOKEN} $TOKEN")
                .withEnvFile(secrets.toString())
                .withNice(19)
                .withUmask("027")
                .withMemoryLimit("1GiB");
        croniq.operations()
                .jobs()
                .update(Caller.SYSTEM, new Jobs.Save("a:lean", Map.of("command", command)))
                .await();
        String id = trigger("a:lean");

        try (ShellRunner ignored = ShellRunner.from(Map.of("PATH", "/usr/bin:/bin"))
                .dataDir(folder.resolve("runner"))
                .transport(new LocalTransport(croniq.operations(), Runnable::run))
                .start()) {
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(admin.column("/v1/executions/" + id + "/logs", "message"))
                            .containsExactly("19", "0027", "6 ***"));
        }
    }

    @Test
    void aRunnerThatDoesNotKnowThemIsGivenACommandThatFails() throws IOException {
        admin.post("/v1/jobs", JOB, "'nice': 0, 'umask': '077'").expect(201);
        trigger("a:lean");

        JsonNode work = poll(admin, "old", ", 'capabilities': ['shell-runner']").get(0);

        JsonNode sent = Json.MAPPER.readTree(work.at("/metadata/__runner_exec").asText());
        assertThat(sent.get("command").asText())
                .contains("too old for its nice and umask")
                .endsWith("exit 1");
        assertHas(sent.get("instead"), "{'command': 'backup', 'nice': 0, 'umask': '077'}");
    }

    @Test
    void aWrongValueIsRefusedByItsName() {
        Map.of("env_file", "'.env'", "nice", "-21", "umask", "23", "memory_limit", "'512'")
                .forEach((name, value) -> assertHas(
                        admin.post("/v1/jobs", JOB, "'%s': %s".formatted(name, value))
                                .expect(400)
                                .json(),
                        "{'field': 'command.%s'}".formatted(name)));
    }
}
