import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import dev.croniq.Croniq;
import dev.croniq.cli.conformance.Conformance;
import dev.croniq.cli.conformance.Conformance.Verdict;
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
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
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
            var page = new Executions.LogPage(UUID.fromString(id), null, null, null, null);
            assertThat(server.operations()
                            .executions()
                            .logs(Caller.SYSTEM, page)
                            .await())
                    .extracting(Executions.LogView::message)
                    .containsExactly("hello from " + name);
        }
    }

    /** Side by side, since they mostly wait. */
    @Test
    void theRunnersKeepTheRulesAndACarelessOneIsFoundOut() throws Exception {
        Path careless = Files.writeString(folder.resolve("careless.sh"), """
            post() { curl -fsS -H "Authorization: ApiKey $CRONIQ_API_KEY" "$CRONIQ_SERVER_URL$1" -H 'Content-Type: application/json' -d "$2"; }
            while reply=$(post /v1/work/poll '{"runner_id": "careless"}'); do
              for id in $(echo "$reply" | jq -r '.work[].execution_id'); do
                until post /v1/work/$id/events '[{"message": "in time"}]'; do sleep 0.2; done
                post /v1/work/ack '{"runner_id": "careless", "execution_id": "'$id'", "status": "success"}' &&
                  post /v1/work/$id/events '[{"message": "too late"}]'
              done
            done""");
        var java = check("demo:java", java("RemoteRunner"));
        var node = check("demo:node", List.of("node", "node-runner/runner.js"));
        var curl = check("demo:curl", List.of("curl-runner/runner.sh"));
        var faulty = check("demo:any", List.of("sh", careless.toString()));

        assertThat(java.get()).isNotEmpty().allMatch(finding -> finding.verdict() == Verdict.PASSED);
        assertThat(node.get()).isNotEmpty().allMatch(finding -> finding.verdict() == Verdict.PASSED);
        assertThat(curl.get())
                .filteredOn(finding -> finding.verdict() != Verdict.PASSED)
                .extracting(Conformance.Finding::detail)
                .containsOnly("its handler does not wait for sleep_ms", "it sends no inflight");
        assertThat(faulty.get())
                .filteredOn(finding -> finding.verdict() == Verdict.FAILED)
                .extracting(Conformance.Finding::rule)
                .containsExactly("sends the log before the result", "keeps a result while the server is away");
    }

    private FutureTask<List<Conformance.Finding>> check(String job, List<String> command) throws IOException {
        var setup = new Conformance.Setup(command, job, PATIENCE, Files.createTempDirectory(folder, "check"));
        var check = new FutureTask<>(() -> Conformance.check(setup));
        new Thread(check).start();
        return check;
    }

    @Test
    @Tag("long")
    void aGeneratedClientCallsTheApi() throws Exception {
        String tools = Path.of("target/generator").toAbsolutePath() + "/";
        String generate =
                "generate -g java --library native -o client --global-property=apis,models,supportingFiles,apiTests=false,modelTests=false,apiDocs=false,modelDocs=false -i";
        List<String> generator = new ArrayList<>(java("-jar", tools + "openapi-generator-cli.jar"));
        generator.addAll(List.of(generate.split(" ", -1)));
        generator.add(Path.of("../openapi.yaml").toAbsolutePath().toString());
        assertThat(start(generator, Map.of()).waitFor())
                .as(() -> contentOf(folder.resolve("output").toFile()))
                .isZero();

        // The generator's own jar has Jackson, and the annotations of JSR 305.
        String classPath = folder + ":" + tools + "openapi-generator-cli.jar:" + tools
                + "jackson-databind-nullable.jar:" + tools + "jakarta.annotation-api.jar";
        String sources = folder.resolve("client/src/main/java").toString();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-nowarn",
                                "-cp",
                                classPath,
                                "-sourcepath",
                                sources,
                                "-d",
                                folder.toString(),
                                "openapi/GeneratedClient.java"))
                .isZero();

        try (Croniq server = Croniq.builder()
                .listen("127.0.0.1:0")
                .environment(Map.of("CRONIQ_INIT_API_KEY", KEY))
                .start()) {
            start(
                            java("-cp", classPath, "GeneratedClient"),
                            Map.of("CRONIQ_SERVER_URL", server.url().toString(), "CRONIQ_API_KEY", KEY))
                    .waitFor();
        }
        assertThat(Files.readAllLines(folder.resolve("output")))
                .containsSequence(
                        "created demo:generated", "queued 1", "refused 404", "it is completed", "its runner is online");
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
