package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.cli.RestClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EnrollIT {
    @TempDir
    Path folder;

    @Test
    void anEnrolledHostRunsItsImportedJobsAndGetsNothingOfAnother() throws IOException {
        try (Product product = new Product(folder)) {
            product.write("tab", "HOME=%s\n0 0 1 1 * { cat; echo \"$PWD $PATH\"; } >seen%%50\\%%\n".formatted(folder));
            product.run(
                            "migrate",
                            "tab",
                            "--host",
                            "web1",
                            "--user",
                            System.getProperty("user.name"),
                            "-o",
                            "web1.croniq")
                    .ok();
            product.write("Croniqfile", """
                    import web1.croniq
                    job web2:dump { disabled; runner { require host:web2 }; runner shell { command x } }
                    job web1:misnamed { disabled; runner { require host:web2 }; runner shell { command x } }
                    job shared:sweep { disabled; runner shell { command x } }
                    """);
            product.server();
            String script = product.run("runner", "enroll", "--host", "web1").ok();
            String key = script.lines()
                    .filter(line -> line.startsWith("croniq_"))
                    .findFirst()
                    .orElseThrow();
            for (JsonNode job : product.api().get("/v1/jobs")) {
                product.api()
                        .post(
                                "/v1/trigger",
                                Map.of("job_key", job.path("job_key").asText()));
            }

            script.lines()
                    .filter(line -> line.startsWith("Environment="))
                    .map(line -> line.split("=", 3))
                    .forEach(setting -> product.env(setting[1], setting[2]));
            product.env("CRONIQ_API_KEY", null)
                    .env("CRONIQ_API_KEY_FILE", product.write("key", key).toString())
                    .runner();
            Program.patiently()
                    .untilAsserted(() ->
                            assertThat(folder.resolve("seen")).hasContent("50%\n" + folder + " " + MigrateIT.PATH));

            RestClient host = new RestClient(product.url(), key);
            assertThat(poll(host, "web1", "host:web1").path("work")).isEmpty();
            assertThatThrownBy(() -> poll(host, "web2", "host:web1"))
                    .hasMessageContaining("limited to the runner ids web1");
            assertThatThrownBy(() -> poll(host, "web1", "host:web2")).hasMessageContaining("may offer only");
            assertThatThrownBy(() -> host.get("/v1/jobs/web2:dump")).hasMessageContaining("lacks the scope");
            assertThat(product.api().get("/v1/executions?state=queued").findValuesAsText("job_key"))
                    .containsExactlyInAnyOrder("web2:dump", "web1:misnamed", "shared:sweep");
        }
    }

    private static JsonNode poll(RestClient client, String id, String capability) {
        return client.post(
                "/v1/work/poll",
                Map.of(
                        "runner_id",
                        id,
                        "capabilities",
                        List.of("shell-runner", capability),
                        "job_keys",
                        List.of("*", "web2:dump"),
                        "max_inflight",
                        5,
                        "wait_ms",
                        0));
    }
}
