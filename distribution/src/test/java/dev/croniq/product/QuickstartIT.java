package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.cli.RestClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class QuickstartIT extends WithProduct {
    @Test
    void itShowsJobsRunAndRetryAndASecondRunOverwritesNothing() throws IOException {
        product.env("CRONIQ_API_KEY", null).env("CRONIQ_API_KEY_SCOPES", null).env("CRONIQ_URL", null);
        Program first = product.start("quickstart")
                .awaitOutput("will retry")
                .awaitOutput("Connected")
                .awaitOutput("Hello from");
        String key = shown("API key", first.out());
        String password = shown("Password", first.out());
        RestClient api = new RestClient(product.url(), key);
        JsonNode run =
                api.get("/v1/executions?job_key=demo:hello&state=completed").path(0);

        assertThat(api.get("/v1/executions/" + run.path("id").asText() + "/logs")
                        .toString())
                .contains("Hello from");
        Path note = folder.resolve(".data/quickstart.json");
        assertThat(note).content().contains(product.url()).doesNotContain(key);
        assertThat(Files.getPosixFilePermissions(note)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(product.run("jobs").ok()).contains("demo:flaky");
        first.stop().ok();
        assertThat(first.err()).isEmpty();
        assertThat(note).doesNotExist();

        String own = "job my:own { every 1 second; runner shell { command \"echo my own output\" } }";
        product.write("Croniqfile", own);
        Program second = product.start("quickstart").awaitOutput("my own output");

        assertThat(second.out()).doesNotContain("shown only now");
        assertThat(folder.resolve("Croniqfile")).hasContent(own);
        assertThat(api.get("/v1/jobs")).hasSize(1);
        assertThat(api.post("/v1/auth/login", Map.of("username", "admin", "password", password))
                        .has("access_token"))
                .isTrue();
    }

    private static String shown(String label, String output) {
        return Pattern.compile(label + " +(\\S+)")
                .matcher(output)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
