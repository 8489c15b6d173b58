package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("long")
class WithoutAPluginIT {
    static List<String> bundled() throws IOException {
        try (Stream<Path> jars = Files.list(Product.DISTRIBUTION.resolve("plugins"))) {
            return jars.map(jar -> jar.getFileName().toString().replaceAll("^croniq-|\\.jar$", ""))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("bundled")
    void theRestWorksAndWhatNeedsItNamesIt(String plugin, @TempDir Path folder) throws IOException {
        try (Product product = new Product(folder)) {
            Files.delete(product.ownPlugins().resolve("croniq-%s.jar".formatted(plugin)));
            product.write("Croniqfile", "job a:b { cron \"0 0 29 2 *\" }");
            if (plugin.equals("store-sqlite")) {
                assertThat(product.run("server").err()).contains(plugin).hasLineCount(1);
                return;
            }
            product.server();
            if (plugin.equals("accounts")) {
                assertThatThrownBy(() -> product.api().get("/v1/jobs"))
                        .hasMessageContaining("needs the plugin accounts");
                assertThat(product.run("server", "doctor").ok()).contains("needs the plugin accounts");
                return;
            }

            String id = product.api()
                    .post("/v1/trigger", Map.of("job_key", "a:b"))
                    .get("execution_id")
                    .asText();
            assertThat(product.api()
                            .post("/v1/work/poll", Map.of("runner_id", "r"))
                            .at("/work/0/execution_id")
                            .asText())
                    .isEqualTo(id);
            assertThat(product.api().get("/v1/plugins").findValuesAsText("id"))
                    .doesNotContain(plugin)
                    .hasSize(bundled().size() - 1);
            if (plugin.matches("alerts|cluster|insights")) {
                assertThat(product.run("status").ok()).contains(plugin.equals("insights") ? "running" : "attention");
            }
            switch (plugin) {
                case "alerts" ->
                    assertThatThrownBy(() -> product.api().get("/v1/alerts/config"))
                            .hasMessageContaining("needs the plugin alerts");
                case "cli" -> assertThat(product.run("status").err()).contains("needs the plugin cli");
                case "ui" -> assertThat(product.run("help", "server").ok()).doesNotContain("--ui-dir");
                case "insights" ->
                    assertThatThrownBy(() -> product.api().get("/v1/jobs/a:b/explain"))
                            .hasMessageContaining("needs the plugin insights");
                case "metrics" ->
                    assertThat(product.run("server", "--metrics", "127.0.0.1:0").err())
                            .contains("needs the plugin metrics");
                case "store-postgres" ->
                    assertThat(product.env("CRONIQ_DB", "postgres://127.0.0.1/a")
                                    .run("server")
                                    .err())
                            .contains(plugin);
                default -> {}
            }
        }
    }
}
