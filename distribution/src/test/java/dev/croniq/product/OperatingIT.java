package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.cli.RestClient;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class OperatingIT extends WithProduct {
    private void define(String jobKey) {
        product.write("Croniqfile", "job %s { every day at 02:00 }".formatted(jobKey));
    }

    private List<String> jobs() {
        return product.api().get("/v1/jobs").findValuesAsText("job_key");
    }

    @Test
    void aSignalOrACommandReloadsAndAFaultyFileShowsInTheStatus() {
        define("a:first");
        Program server = product.server();

        define("a:signalled");
        server.signal("HUP");
        Program.patiently().until(() -> jobs().equals(List.of("a:signalled")));

        define("a:asked");
        assertThat(product.run("reload").ok()).contains("+ job a:asked", "- job a:signalled", "the server's own file");

        product.write("Croniqfile", "job a:broken { evry day }\njob a:slow { timeout soon }");
        var refused = product.run("reload");
        assertThat(refused.exit()).isEqualTo(1);
        assertThat(refused.err()).contains("Croniqfile:1:16", "Croniqfile:2:22");
        assertThat(product.run("status").ok()).contains("was not reloaded", "Croniqfile:1:16");
        assertThat(jobs()).containsExactly("a:asked");
    }

    @Test
    void aWatchedFileReloadsAndTheLogIsJsonIfItSaysSo() {
        String logging = "observability { log { format json; output stdout } }\n";
        product.write("Croniqfile", logging);
        Program server = product.server("--watch");

        product.write("Croniqfile", logging + "job a:watched { every day at 02:00 }");

        Program.patiently().until(() -> jobs().equals(List.of("a:watched")));
        assertThat(server.stop().ok().lines())
                .allMatch(line -> Json.read(line, JsonNode.class).has("level"));
        assertThat(server.err()).isEmpty();
    }

    @Test
    void aPasswordIsResetWhileTheServerRuns() {
        product.run("init", "--data-dir", "data", "--username", "ada", "--password", "changeme")
                .ok();
        product.server("-d", "data");
        login("changeme");

        String output =
                product.run("reset-password", "-d", "data", "--username", "ada").ok();

        assertThat(login(output.substring(output.lastIndexOf(' ')).strip()).has("access_token"))
                .isTrue();
        assertThatThrownBy(() -> login("changeme")).isInstanceOf(OperationException.class);
    }

    private JsonNode login(String password) {
        return product.api().post("/v1/auth/login", Map.of("username", "ada", "password", password));
    }

    @Test
    void aBackupTakenUnderLoadRestoresWhole() throws IOException {
        product.write("Croniqfile", "job a:load { disabled; max_queue_depth 1000000 }");
        Program server = product.server();
        List<String> stored = new CopyOnWriteArrayList<>();
        trigger(stored);
        List<String> before = List.copyOf(stored);

        Program backup = product.start("backup", "copy.db");
        while (backup.process().isAlive()) {
            trigger(stored);
        }
        backup.finish().ok();
        server.kill();
        Files.move(
                folder.resolve("copy.db"),
                Files.createDirectory(folder.resolve("restored")).resolve("croniq.db"));
        product.server("-d", "restored");

        // A snapshot holds everything up to some commit, and nothing after it.
        List<String> restored = storedIds();
        assertThat(restored).containsAll(before);
        assertThat(restored).isEqualTo(stored.subList(0, restored.size()));
        assertThat(product.api().get("/health").path("queued").asInt()).isEqualTo(restored.size());
    }

    private void trigger(List<String> ids) {
        var batch = Map.of("triggers", Collections.nCopies(20, Map.of("job_key", "a:load")));
        ids.addAll(product.api().post("/v1/trigger/batch", batch).findValuesAsText("execution_id"));
    }

    private List<String> storedIds() {
        List<String> ids = new ArrayList<>();
        JsonNode page;
        do {
            String last = ids.isEmpty() ? null : ids.get(ids.size() - 1);
            page = product.api().get(RestClient.query("/v1/executions", "limit", 1000, "until_id", last));
            ids.addAll(page.findValuesAsText("id"));
        } while (!page.isEmpty());
        Collections.reverse(ids);
        return ids;
    }
}
