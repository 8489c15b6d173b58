import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.croniq.Croniq;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Executions;
import dev.croniq.runner.transport.Registration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each example as a process of its own. */
@Timeout(120)
class ExamplesTest {
    private static final String KEY = "croniq_0123456789abcdef0123456789abcdef";
    private static final Duration PATIENCE = Duration.ofSeconds(50);

    @TempDir
    Path folder;

    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void stop() throws InterruptedException {
        for (Process process : started) {
            List<ProcessHandle> children = process.descendants().toList();
            process.destroyForcibly().waitFor();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }

    static Stream<Arguments> runners() {
        return Stream.of(
                Arguments.of("Java", java("RemoteRunner")),
                Arguments.of("Java", java("RemoteRunner", "--bridge")),
                Arguments.of(
                        "Node",
                        List.of(
                                "node",
                                Path.of("node-runner/runner.js")
                                        .toAbsolutePath()
                                        .toString())),
                Arguments.of(
                        "curl",
                        List.of(Path.of("curl-runner/runner.sh")
                                .toAbsolutePath()
                                .toString())));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("runners")
    void aRunnerDeclaresItsJobRunsItAndReports(String name, List<String> command) throws Exception {
        try (Croniq server = Croniq.builder()
                .listen("127.0.0.1:0")
                .environment(Map.of("CRONIQ_INIT_API_KEY", KEY))
                .start()) {
            start(command, Map.of("CRONIQ_SERVER_URL", server.url().toString(), "CRONIQ_API_KEY", KEY));

            String id = awaitLines("running ", 1).get(0);

            assertThat(server.producer().await(id, PATIENCE).succeeded()).isTrue();
            var page = new Executions.LogPage(UUID.fromString(id), null, null, null);
            assertThat(server.operations()
                            .executions()
                            .logs(Caller.SYSTEM, page)
                            .await())
                    .extracting(Executions.LogView::message)
                    .containsExactly("hello from " + name);
        }
    }

    @Test
    void theCounterGoesOnAfterARestart() throws Exception {
        Process first = start(java("Counter"), Map.of());
        awaitLines("count ", 2);
        first.destroy();
        first.waitFor();
        int counted = awaitLines("count ", 2).size();

        start(java("Counter"), Map.of());

        assertThat(awaitLines("count ", 1).get(0)).isEqualTo(String.valueOf(counted + 1));
    }

    @Test
    void theJvmEndsOnceTheSchedulerIsClosed() throws Exception {
        assertThat(start(java(Once.class.getName()), Map.of()).waitFor()).isZero();
        assertThat(awaitLines("ran ", 1)).containsExactly("demo:once");
    }

    static final class Once {
        private Once() {}

        public static void main(String[] args) throws Exception {
            try (Croniq croniq = Croniq.builder()
                    .job(Registration.of("demo:once"), job -> System.out.println("ran " + job.jobKey()))
                    .start()) {
                croniq.producer().await(croniq.trigger("demo:once").executionId(), PATIENCE);
            }
        }
    }

    private static List<String> java(String... main) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return Stream.concat(
                        Stream.of(java, "-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")),
                        Stream.of(main))
                .toList();
    }

    private Process start(List<String> command, Map<String, String> variables) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile());
        builder.environment().putAll(variables);
        // A proxy of the machine must not get the calls to this test's server.
        builder.environment().put("no_proxy", "127.0.0.1");
        Process process = builder.start();
        started.add(process);
        return process;
    }

    /** What follows the prefix in the output, once it has that many such lines. */
    private List<String> awaitLines(String prefix, int count) throws IOException {
        Path output = folder.resolve("output");
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(Files.readString(output))
                        .containsPattern("(?s)(%s.+?\n.*?){%d}".formatted(prefix, count)));
        return Files.readAllLines(output).stream()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .toList();
    }
}
