package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RunnerRestartIT extends WithProduct {
    @Test
    void aCommandComesThroughARunnerRestartAndAServerKillWithOneStartAndEachLineOnce() throws IOException {
        product.write("Croniqfile", """
                job long:count { disabled; runner shell { command "sh count.sh" } }
                job short:other { disabled; runner shell { command "true" } }
                """);
        // It ends by itself within minutes, should the test fail.
        product.write("count.sh", """
                echo start >>starts
                n=0
                until [ -e enough ] || [ $n = 2000 ]; do n=$((n + 1)); echo $n; sleep 0.1; done
                echo $n >last
                """);
        product.env("RUNNER_ON_STOP", "finish");
        Program server = product.server();
        Program old = product.runner();
        String id = trigger("long:count");
        Program.patiently().until(() -> !lines(id).isEmpty());

        old.stop().ok();
        product.runner();
        awaitSuccess(trigger("short:other"));
        server.kill();
        product.server();
        awaitSuccess(trigger("short:other"));
        product.write("enough", "");

        awaitSuccess(id);
        int last = Integer.parseInt(Files.readString(folder.resolve("last")).strip());
        assertThat(lines(id))
                .isEqualTo(
                        IntStream.rangeClosed(1, last).mapToObj(String::valueOf).toList());
        assertThat(folder.resolve("starts")).hasContent("start");
        assertThat(old.out() + old.err()).contains("to see out long:count");
    }

    private String trigger(String job) {
        return product.api()
                .post("/v1/trigger", Map.of("job_key", job))
                .path("execution_id")
                .asText();
    }

    private void awaitSuccess(String id) {
        Program.patiently()
                .untilAsserted(() -> assertThat(product.api()
                                .get("/v1/executions/" + id)
                                .path("state")
                                .asText())
                        .isEqualTo("completed"));
    }

    private List<String> lines(String id) {
        return product.api().get("/v1/executions/" + id + "/logs?limit=5000").findValuesAsText("message");
    }
}
