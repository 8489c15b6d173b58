package dev.croniq.product;

import static dev.croniq.product.Program.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.cli.RestClient;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginsIT {
    private static final String VERSION = System.getProperty("croniq.version");
    private static final String JOBS = """
            job demo:tick { every 1 second; runner shell { command "true" } }
            job demo:idle { cron "0 0 29 2 *" }
            job demo:fails { cron "0 0 29 2 *"; retry none; runner shell { command "exit 3" } }
            """;

    private Product product;
    private Path plugins;

    @BeforeEach
    void copyThePlugins(@TempDir Path folder) throws IOException {
        product = new Product(folder);
        plugins = product.ownPlugins();
    }

    @AfterEach
    void stop() {
        product.close();
    }

    @Test
    void theExampleIsBuiltDroppedInAndWorks() throws IOException {
        Files.copy(ExampleBuild.jar(product.folder.resolve("build")), plugins.resolve("journal.jar"));
        product.write("Croniqfile", JOBS + "alerts { channel log { journal alerts.log; prefix \"[test]\" } }");
        product.write("Faulty", "alerts { channel log { journal alerts.log; prefx a } }");
        product.server();
        product.runner();

        product.api().post("/v1/trigger", Map.of("job_key", "demo:fails"));

        patiently().ignoreExceptions().untilAsserted(() -> {
            assertThat(Files.readString(product.folder.resolve("alerts.log")))
                    .contains("[test]", "demo:fails", "exit 3");
            assertThat(product.api().get("/v1/journal/failures"))
                    .hasToString("[{\"job_key\":\"demo:fails\",\"failures\":1}]");
        });
        assertThatThrownBy(() -> new RestClient(product.url(), null).get("/v1/journal/failures"))
                .hasMessageContaining("needs an API key");
        assertThat(product.api().get("/v1/plugins").findValuesAsText("id")).contains("journal", "mcp");
        assertThat(product.run("plugins").ok()).containsPattern("journal +1.0.0 .*Writes alerts");
        assertThat(product.run("validate", "Faulty").err()).contains("unknown directive 'prefx'", "prefix");
    }

    @Test
    void aPluginThatCannotLoadIsNamedAtStartUp() throws IOException {
        Path jar = plugins.resolve("stranger.jar");

        pack(jar, "early", "99.0.0");
        assertThat(refusedStart()).contains("early", "needs Croniq 99.0.0, and this is " + VERSION);

        pack(jar, "mcp", VERSION);
        assertThat(refusedStart()).contains("stranger.jar", "croniq-mcp.jar", "same id");

        Files.write(jar, Arrays.copyOf(Files.readAllBytes(jar), 300));
        assertThat(refusedStart()).contains("stranger.jar", "is damaged");
    }

    @Test
    void pluginsThatBlockOrThrowStopNeitherFiresNorRunnersNorTheShutdown() throws Exception {
        for (String way : Unruly.BLOCKERS) {
            pack(plugins.resolve(way + ".jar"), way, VERSION);
        }
        pack(plugins.resolve("thrower.jar"), "thrower", VERSION);
        product.write(
                "Croniqfile",
                JOBS + "alerts { channel a { notifier x }; channel b { callback x }; channel c { thrower x } }");
        Program server = product.server();
        Program runner = product.runner();
        HttpClient client = HttpClient.newHttpClient();

        List<CompletableFuture<HttpResponse<String>>> stuck = Stream.of("route", "raw", "router", "result")
                .map(way -> client.sendAsync(request(way).build(), BodyHandlers.ofString()))
                .toList();
        product.api().post("/v1/trigger", Map.of("job_key", "demo:fails"));
        Unruly.BLOCKERS.forEach(way -> server.awaitOutput("blocking in " + way + "."));

        int before = ticks();
        patiently().until(() -> ticks() >= before + 2);
        assertThat(stuck).noneMatch(CompletableFuture::isDone);
        assertThat(product.api()
                        .post("/v1/croniqfile/validate", Map.of("text", JOBS))
                        .path("valid")
                        .asBoolean())
                .isTrue();
        assertThatThrownBy(() -> product.api().get("/unruly/thrower")).hasMessageContaining("something went wrong");
        assertThatThrownBy(() -> product.api().post("/unruly/thrower", null))
                .hasMessageContaining("something went wrong");
        try (Stream<String> lines =
                client.send(request("stream").build(), BodyHandlers.ofLines()).body()) {
            assertThat(lines.filter(line -> line.startsWith("event:")).findFirst())
                    .contains("event: runners");
        }
        server.awaitOutput("The event listener of the plugin thrower failed");
        runner.stop();
        assertThat(server.stop().exit()).isZero();
    }

    @Test
    void theServerRunsWithAStoreAndAccountsAndNamesWhatAFileNeeds() throws IOException {
        try (Stream<Path> jars = Files.list(plugins)) {
            for (Path jar : jars.filter(file -> !file.toString().matches(".*croniq-(store-sqlite|accounts|cli)\\.jar"))
                    .toList()) {
                Files.delete(jar);
            }
        }
        product.write("Croniqfile", JOBS + """
                mcp { enabled true }
                smtp { host localhost }
                alerts { channel a { webhook "http://localhost/hook" } }
                """);
        assertThat(product.run("validate").err())
                .contains("needs the plugin mcp", "needs the plugin notify-mail", "needs the plugin alerts");
        assertThat(product.run("server").err()).contains("needs the plugin mcp");

        product.write("Croniqfile", JOBS);
        product.server();
        product.runner();

        patiently().until(() -> ticks() > 0);
        assertThat(product.api().get("/v1/plugins").findValuesAsText("id"))
                .containsExactly("accounts", "cli", "store-sqlite");
    }

    private String refusedStart() {
        Program.Result result = product.run("server");
        assertThat(result.exit()).isNotZero();
        assertThat(result.err()).hasLineCount(1);
        return result.err();
    }

    private int ticks() {
        return product.api()
                .get("/v1/executions?job_key=demo:tick&state=completed&limit=1000")
                .size();
    }

    private HttpRequest.Builder request(String way) {
        return HttpRequest.newBuilder(URI.create(product.url() + "/unruly/" + way))
                .header("Authorization", "ApiKey " + Product.API_KEY);
    }

    private static void pack(Path jar, String id, String requires) throws IOException {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        Map.of(
                        "Manifest-Version",
                        "1.0",
                        "Implementation-Title",
                        id,
                        "Plugin-Id",
                        id,
                        "Plugin-Version",
                        "1.0.0",
                        "Plugin-Requires",
                        requires)
                .forEach(attributes::putValue);
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                InputStream code = Unruly.class.getResourceAsStream("Unruly.class")) {
            out.putNextEntry(new JarEntry("META-INF/extensions.idx"));
            out.write(Unruly.class.getName().getBytes(StandardCharsets.UTF_8));
            out.putNextEntry(new JarEntry("dev/croniq/product/Unruly.class"));
            code.transferTo(out);
        }
    }
}
