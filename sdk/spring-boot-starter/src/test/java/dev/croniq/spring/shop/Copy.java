package dev.croniq.spring.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** One process of the shop. */
final class Copy {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin/java").toString();
    static final List<String> QUICK_START = List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
    static final String API_KEY = "croniq_0123456789abcdef0123456789abcdef";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Pattern SHOP = Pattern.compile("Tomcat started on port (\\d+)");
    private static final Pattern DASHBOARD = Pattern.compile("The dashboard is at \\S+:(\\d+)");

    private final Process process;
    private final Path log;
    private String shop;
    private String dashboard;

    Copy(Path jar, Path folder, List<String> properties) throws IOException {
        List<String> command = new ArrayList<>(List.of(JAVA));
        command.addAll(QUICK_START);
        command.addAll(List.of(
                "-jar",
                jar.toString(),
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--croniq.dashboard.port=0",
                "--croniq.dashboard.address=127.0.0.1",
                "--croniq.environment.CRONIQ_API_KEY=" + API_KEY,
                "--croniq.environment.CRONIQ_API_KEY_SCOPES=admin"));
        command.addAll(properties);
        log = Files.createTempFile(folder, "shop", ".log");
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    Copy started() {
        await().atMost(Duration.ofMinutes(2)).until(() -> !process.isAlive() || log().contains("Started Shop"));
        assertThat(log()).contains("Started Shop");
        shop = address(SHOP);
        dashboard = address(DASHBOARD);
        return this;
    }

    /** Asks as a browser does, which would rather have XML than JSON. */
    String get(String path) throws Exception {
        return body(
                HttpRequest.newBuilder(URI.create(shop + path)).header("Accept", "application/xml;q=0.9,*/*;q=0.8"));
    }

    int status(String path) throws Exception {
        return send(HttpRequest.newBuilder(URI.create(shop + path))).statusCode();
    }

    String askDashboard(String path) throws Exception {
        return body(HttpRequest.newBuilder(URI.create(dashboard + path)).header("Authorization", "ApiKey " + API_KEY));
    }

    int post(String path, String json) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(URI.create(shop + path))
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(json)))
                .statusCode();
    }

    String log() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** SIGTERM. */
    void stop() throws InterruptedException {
        process.destroy();
        assertThat(process.waitFor(1, TimeUnit.MINUTES)).as("%s", log()).isTrue();
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    private String address(Pattern line) {
        return "http://127.0.0.1:"
                + line.matcher(log()).results().findFirst().orElseThrow().group(1);
    }

    private static String body(HttpRequest.Builder request) throws Exception {
        HttpResponse<String> answer = send(request);
        assertThat(answer.statusCode()).as("%s", answer.body()).isEqualTo(200);
        return answer.body();
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return HTTP.send(request.timeout(Duration.ofSeconds(30)).build(), HttpResponse.BodyHandlers.ofString());
    }
}
