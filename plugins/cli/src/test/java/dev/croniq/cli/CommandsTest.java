package dev.croniq.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.Croniq;
import dev.croniq.launcher.Launch;
import dev.croniq.launcher.Main;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.cli.RestClient;
import dev.croniq.runner.shell.ShellRunner;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The commands against a real server and a real shell runner. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CommandsTest {
    private static final String KEY = "croniq_commands_test_0123456789";
    private static final String JOBS = """
            defaults { retry fixed { max_attempts 1; delay 1s } }
            job t:flaky {
              disabled
              retry fixed { max_attempts 2; delay 10ms }
              runner shell { command "echo try $CRONIQ_ATTEMPT $CRONIQ_META_WHO; [ $CRONIQ_ATTEMPT = 2 ]" }
            }
            job t:bad {
              disabled
              runner shell { command "echo $CRONIQ_META_TEXT >&2; exit 3" }
            }
            job t:long {
              disabled
              runner shell { command "seq 2500" }
            }
            job t:stuck {
              disabled
              runner { require gpu }
            }
            job "bücher:a/b" { every day at 02:00 }
            job bücher:c { every day at 03:00 }
            """;

    private Path folder;
    private Croniq croniq;
    private ShellRunner runner;

    private record Result(int exit, String out, String err) {
        String ok() {
            assertThat(exit).as(out + err).isZero();
            return out;
        }

        JsonNode json() {
            return Json.read(ok(), JsonNode.class);
        }

        void failed(int code, String cause) {
            assertThat(err).contains(cause).doesNotContain("\tat ");
            assertThat(exit).as(err).isEqualTo(code);
        }
    }

    @BeforeAll
    void start(@TempDir Path temporary) throws IOException {
        folder = temporary;
        croniq = Croniq.builder()
                .croniqfile(Files.writeString(folder.resolve("Croniqfile"), JOBS))
                .dataDirectory(folder.resolve("data"))
                .listen("127.0.0.1:0")
                .environment(Map.of("CRONIQ_API_KEY", KEY, "CRONIQ_API_KEY_SCOPES", "admin"))
                .start();
        runner = ShellRunner.from(Map.of("PATH", System.getenv("PATH")))
                .server(croniq.url().toString())
                .apiKey(KEY)
                .id("only-runner")
                .dataDir(folder.resolve("runner"))
                .start();
    }

    @AfterAll
    void stop() {
        runner.close();
        croniq.close();
    }

    private Result run(String... arguments) {
        return runWith(Map.of("CRONIQ_URL", croniq.url().toString(), "CRONIQ_API_KEY", KEY), arguments);
    }

    private static Result runWith(Map<String, String> environment, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = Main.run(new Launch(environment), new PrintWriter(out), new PrintWriter(err), arguments);
        return new Result(exit, out.toString(), err.toString());
    }

    @Test
    void aNoteIsAddedShownAsTextAndDeleted() {
        String id = run("notes", "add", "t:long", "--kind", "idea", "one\n\033[2Jtwo")
                .ok()
                .split(" ", -1)[3];
        assertThat(run("notes", "--job", "t:long").ok()).contains("idea by", "\n  one\n  \\u001b[2Jtwo\n");
        run("notes", "delete", id.substring(0, 18)).ok();
        assertThat(run("notes").ok()).contains("no notes");
        run("notes", "add", "t:lnog", "text").failed(5, "t:lnog");
    }

    @Test
    void aTrendHasALineForEachDay() {
        assertThat(run("stats", "t:long", "--trend").ok())
                .contains("MOST LATE MS")
                .hasLineCount(8);
    }

    @Test
    void aTaskIsPutListedAndCancelledAndAMistypedJobIsNamed() {
        assertThat(run("tasks", "put", "t:long", "order/42", "--at", "5m").ok()).contains("Created");
        assertThat(run("tasks", "--job", "t:long").ok()).contains("order/42");
        run("tasks", "cancel", "t:long", "order/42").ok();
        assertThat(run("tasks", "--job", "t:long").ok()).contains("No task waits");
        run("tasks", "--job", "t:lnog").failed(5, "t:lnog");
    }

    @Test
    void everyCommandHasHelpAndCompletion() {
        String help = run("--help").ok();
        String completion = run("completion").ok();
        String names = """
                quickstart init server runner status jobs explain trigger backfill ping-url pause resume executions logs
                cancel dead-letters dead-letters-inspect alerts runners list-runners delete-runner retired delete-job reload maintenance audit
                validate fmt compile diff convert next users api-clients api-keys reset-password backup restore
                copy-store reuse-store doctor plugins completion help""";
        for (String name : names.split("\\s+", -1)) {
            assertThat(run(name, "--help").ok())
                    .isEqualTo(run("help", name).ok())
                    .contains("croniq " + name);
            assertThat(help).contains("\n  " + name + " ");
            assertThat(completion).contains(name);
        }
        assertThat(run("server", "--version").ok()).startsWith("croniq 0.");
    }

    @Test
    void aRunnerIsDeletedAndTheAuditLogSaysSo() {
        new RestClient(croniq.url().toString(), KEY)
                .post("/v1/work/poll", Map.of("runner_id", "old/host", "wait_ms", 0, "job_keys", List.of("none:*")));
        assertThat(run("list-runners").ok()).contains("old/host");

        assertThat(run("delete-runner", "old/host").ok()).contains("Deleted old/host");

        assertThat(run("list-runners").ok()).doesNotContain("old/host");
        run("delete-runner", "old/host").failed(5, "old/host");
        await().untilAsserted(
                        () -> assertThat(run("audit", "--target", "old/host").ok())
                                .hasLineCount(2)
                                .contains("runner"));
        assertThat(run("audit", "--target", "old/host", "--until", "2020-01-01", "--json")
                        .json())
                .isEmpty();
    }

    @Test
    void aDrainedRunnerIsWhyARunWaits() {
        RestClient api = new RestClient(croniq.url().toString(), KEY);
        api.post("/v1/jobs", Map.of("job_key", "drained:job", "assigned_runner_id", "drained/host"));
        Map<String, Object> poll = Map.of("runner_id", "drained/host", "wait_ms", 0, "job_keys", List.of("drained:*"));
        api.post("/v1/work/poll", poll);

        assertThat(run("runners", "drain", "drained/host", "--wait").ok()).contains("Drained drained/host, with 0");
        run("trigger", "drained:job").ok();

        assertThat(api.post("/v1/work/poll", poll).path("work")).isEmpty();
        assertThat(run("runners").ok()).contains("online, drained");
        assertThat(run("explain", "drained:job").out()).contains("which is drained", "croniq runners resume");
        run("runners", "resume", "drained/host").ok();
        assertThat(api.post("/v1/work/poll", poll).path("work")).hasSize(1);
        api.send("DELETE", "/v1/jobs/drained:job", null);
        assertThat(run("runners", "delete", "drained/host").ok()).contains("Deleted");
        run("runners", "drain", "drained/host").failed(5, "drained/host");
    }

    @Test
    void serverDoctorTakesTheOptionsOfServerOnEitherSide() {
        String data = folder.resolve("absent").toString();

        assertThat(run("server", "-d", data, "doctor").ok()).contains("absent");
        assertThat(run("server", "doctor", "-d", data).ok()).contains("absent");
    }

    @Test
    void globalOptionsWorkOnEitherSideOfTheCommand() {
        String url = croniq.url().toString();
        runWith(Map.of(), "--url", url, "--api-key", KEY, "jobs").ok();
        runWith(Map.of(), "jobs", "--url=" + url + "/", "--api-key", KEY).ok();
        runWith(Map.of(), "--url", url, "api-keys", "list", "--api-key", KEY).ok();
        assertThat(runWith(Map.of(), "status", "--url", url).ok()).contains("Queued");
    }

    @Test
    void theExitCodeTellsKindsOfFailureApart() throws IOException {
        run("statsu").failed(2, "status");
        run("letters").failed(2, "did you mean 'dead-letters'?");
        run("jobs", "--jsno").failed(2, "--json");
        run("trigger", "t:flaky", "--at", "soon").failed(2, "a time such as");
        run("trigger", "t:flaky", "--timeout", "soon").failed(1, "timeout");
        run("trigger", "t:flaky", "--api-key", "croniq_wrong").failed(4, "does not accept");
        run("trigger", "t:missing").failed(5, "t:missing");
        run("jobs", "--url", "localhost:4000").failed(1, "no server address");
        var closed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        closed.close();
        run("status", "--url", "http://127.0.0.1:" + closed.getLocalPort()).failed(3, "no answer");
    }

    @Test
    void theOutputOfAJobOnEachRunnerNamesItAndARunIsFoundByTheStartOfItsId() {
        run("trigger", "t:long", "--wait").ok();
        run("api", "POST", "/v1/jobs", """
                {"job_key": "each:old", "routing": {"each": true}, "command": {"kind": "shell", "command": "echo here"}}""").ok();
        assertThat(run("trigger", "each:old", "--wait").ok()).isEqualTo("==> only-runner <==\nhere\n");
        assertThat(run("rename-job", "each:old", "each:new").ok()).isEqualTo("Renamed each:old to each:new\n");
        assertThat(run("revisions", "each:new").ok())
                .contains("job.rename by ", "\n  - job each:old {\n  + job each:new {\n");
        assertThat(run("logs", "each:new").ok()).isEqualTo("==> only-runner <==\nhere\n");
        String id = run("executions", "--job", "each:new", "--json")
                .json()
                .at("/0/id")
                .asText();
        assertThat(run("logs", id.substring(0, 30)).ok()).isEqualTo("here\n");
        run("delete-job", "each:new").ok();
    }

    @Test
    void theLatestRunMayBeACancelledOneAndItsColoursAreLeftOut() {
        run("api", "POST", "/v1/jobs", """
                {"job_key": "cut:short", "command": {"kind": "shell", "command": "printf '\\\\033[31mred\\\\033[0m\\\\n'; sleep 60"}}""").ok();
        run("trigger", "cut:short").ok();
        String id = run("executions", "--job", "cut:short", "--json")
                .json()
                .at("/0/id")
                .asText();
        await().until(() -> !run("logs", id).ok().isEmpty());
        run("cancel", id).ok();

        assertThat(run("logs", "cut:short", "--follow").ok()).startsWith("red\n");
        run("delete-job", "cut:short").ok();
    }

    @Test
    void waitingPrintsEveryAttemptAndEndsAsTheLastDid() {
        Result result = run("trigger", "t:flaky", "--wait", "--meta", "who=me");

        assertThat(result.ok()).isEqualTo("try 1 me\ntry 2 me\n");
        assertThat(result.err()).contains("Attempt 1 failed, and will be retried", "Attempt 2 succeeded");
        assertThat(run("logs", "t:flaky").ok()).isEqualTo("try 2 me\n");
        assertThat(run("executions", "--job", "t:flaky", "--state", "failed,dead", "--json")
                        .json())
                .hasSize(1);
        assertThat(run("list-runners").ok()).contains("only-runner", "online");
    }

    @Test
    void aLogOfManyPagesIsPrintedWhole() {
        List<String> numbers =
                IntStream.rangeClosed(1, 2500).mapToObj(String::valueOf).toList();

        assertThat(run("trigger", "t:long", "--wait").ok().lines()).isEqualTo(numbers);
        assertThat(run("logs", "t:long", "--follow").ok().lines()).isEqualTo(numbers);
    }

    @Test
    void aDeadLetterIsShownSafelyOnlineAndOfflineAndCanBeReplayed() {
        run("trigger", "t:bad", "--wait", "--meta", "text=\033[2Jwiped").failed(1, "exit 3: wiped");
        String data = folder.resolve("data").toString();
        JsonNode letters = run("dead-letters", "--json").json();
        String id = letters.at("/0/id").asText();

        assertThat(run("dead-letters", "--data-dir", data, "--json").json()).isEqualTo(letters);
        assertThat(List.of(
                        run("dead-letters", "--job", "t:bad").ok(),
                        run("dead-letters", "inspect", id).ok(),
                        run("dead-letters-inspect", id, "--data-dir", data).ok(),
                        run("executions", "--job", "t:bad").ok()))
                .allSatisfy(shown -> assertThat(shown).contains(id, "wiped").doesNotContain("\033"));
        run("dead-letters", "replay").failed(2, "--all");
        run("dead-letters", "replay", id, "--data-dir", data).failed(2, "running server");
        assertThat(run("dead-letters", "replay", id).ok()).contains("1 replayed");
        run("dead-letters", "replay", id).failed(1, "no dead letter");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> !run("dead-letters", "--json").json().isEmpty());
        assertThat(run("dead-letters", "delete", "--all", "--job", "t:bad").ok())
                .contains("1 deleted");
    }

    @Test
    void statusAndDoctorSayWhyAnExecutionWaits() {
        String id =
                run("trigger", "t:stuck", "--json").json().path("execution_id").asText();

        assertThat(run("status").ok()).contains("needs attention", "t:stuck: ", "gpu");
        assertThat(run("status", "--json").json().path("status").asText()).isEqualTo("ok");
        assertThat(run("jobs").ok()).contains("LAST RESULT").doesNotContain("disabled");
        Result doctor = run("doctor", "-d", folder.resolve("data").toString());
        assertThat(doctor.out()).contains("critical", "gpu");
        assertThat(doctor.exit()).isEqualTo(1);
        assertThat(run("cancel", id).ok()).contains("Cancelled");
    }

    @Test
    void pauseAndResumeTakeGlobs() {
        run("pause", "bücher*", "typo:*").failed(5, "nothing was changed");
        assertThat(run("jobs").ok()).doesNotContain("paused");

        assertThat(run("pause", "bücher*").ok().lines()).containsExactly("bücher:a/b is paused", "bücher:c is paused");
        assertThat(run("resume", "bücher:?", "--at", "2099-01-02T03:04Z", "--json")
                        .json()
                        .at("/0/pause/until")
                        .asText())
                .isEqualTo("2099-01-02T03:04:00Z");
        assertThat(run("resume", "bücher:a/b").ok()).contains("is active");
        run("resume", "*").ok();
    }

    @Test
    void aClientGetsAKeyThatWorksUntilItIsLockedOut() {
        run("api-clients", "create", "--name", "ci", "--scopes", "jobs:reed").failed(1, "jobs:reed");
        run("api-clients", "create", "--name", "ci", "--scopes", "jobs:read", "--job-keys", "t:b*")
                .ok();
        String key = run("api-keys", "create", "--client", "ci").ok().strip();

        assertThat(run("jobs", "--json", "--api-key", key).json()).hasSize(1);
        run("api-clients", "update", "ci", "--job-keys", "").ok();
        assertThat(run("jobs", "--json", "--api-key", key).json()).hasSize(6);
        run("api-clients", "update", "ci", "--inactive").ok();
        run("jobs", "--api-key", key).failed(4, "API key");
        run("api-clients", "update", "ci", "--active").ok();
        String id = run("api-keys", "list", "--client", "ci", "--json")
                .json()
                .at("/0/key_id")
                .asText();
        run("api-keys", "revoke", id).ok();
        run("jobs", "--api-key", key).failed(4, "API key");
        run("api-clients", "delete", "ci").ok();
    }

    @Test
    void aUserIsChangedOnlyWhereTheCommandSays() {
        run("users", "create", "ada", "--email", "ada@example.com", "--password", "long enough")
                .ok();

        JsonNode user =
                run("users", "update", "ada", "--role", "operator", "--json").json();

        assertThat(user.path("role").asText()).isEqualTo("operator");
        assertThat(user.path("email").asText()).isEqualTo("ada@example.com");
        run("users", "delete", "ada").ok();
        run("users", "update", "ada", "--inactive").failed(5, "ada");
    }

    @Test
    void initThatWasRefusedHalfwayCanBeRepeatedAndOverwritesNothing() {
        String data = folder.resolve("fresh").toString();
        runWith(Map.of(), "init", "-d", data, "--password", "changeme", "--api-key", "bad")
                .failed(1, "starts with");

        assertThat(runWith(Map.of(), "init", "--data-dir", data, "--api-key", KEY, "--scopes", "jobs:read,work:poll")
                        .ok())
                .contains("stays as it is", "[jobs:read, work:poll]");
        runWith(Map.of(), "init", "-d", data, "--password", "another one").failed(1, "nothing was changed");
    }

    @Test
    void aCommandInTheWrongFolderMakesNoEmptyStore() {
        Path nowhere = folder.resolve("nowhere");

        run("backup", folder.resolve("copy.db").toString(), "-d", nowhere.toString())
                .failed(5, "no database");
        run("reset-password", "-d", nowhere.toString()).failed(5, "no database");
        run("dead-letters", "-d", nowhere.toString()).failed(5, "no database");

        assertThat(nowhere).doesNotExist();
    }
}
