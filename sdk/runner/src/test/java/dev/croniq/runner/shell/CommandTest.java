package dev.croniq.runner.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.croniq.runner.transport.LogEvent;
import dev.croniq.runner.transport.Poll;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a command is given, and how its end is reported. */
class CommandTest extends ShellFixture {
    @Test
    void outputIsInfoErrorsAreWarningsAndAFailureQuotesThem() {
        String id = submit("echo fine; echo 'no stock' >&2; exit 3");

        assertThat(server.result(id).error()).isEqualTo("exit 3: no stock");
        assertThat(server.log(id))
                .extracting(LogEvent::level, LogEvent::message)
                .containsExactlyInAnyOrder(tuple("info", "fine"), tuple("warn", "no stock"));
    }

    @Test
    void aJobGetsItsOwnVariablesAndNeverTheRunnersKey() {
        environment.putAll(Map.of(
                "LC_TIME",
                "C",
                "PRIVATE",
                "x",
                "SHARED",
                "y",
                "CRONIQ_RUNNER_ENV_PASSTHROUGH",
                "SHARED, CRONIQ_API_KEY"));
        Map<String, String> metadata = exec("env", "env", Map.of("MODE", "it's $HOME"));
        metadata.putAll(Map.of("PATH", "/evil", "dry-run", "`yes`"));
        String id = submit(metadata, Duration.ZERO);

        assertThat(output(id))
                .filteredOn(line -> !line.matches("(PWD|SHLVL|_)=.*"))
                .containsExactlyInAnyOrder(
                        "PATH=/usr/bin:/bin",
                        "LC_TIME=C",
                        "SHARED=y",
                        "MODE=it's $HOME",
                        "CRONIQ_META_PATH=/evil",
                        "CRONIQ_META_DRY_RUN=`yes`",
                        "CRONIQ_JOB_KEY=shop:restock",
                        "CRONIQ_EXECUTION_ID=" + id,
                        "CRONIQ_ATTEMPT=2",
                        "CRONIQ_SCHEDULED_FOR=2027-01-01T05:30:00Z");
    }

    @Test
    void anErrorHasNoColoursAndShowsNoSecretThatTheyHadSplit() {
        String split = KEY.substring(0, 3) + "\\033(B\\033[m" + KEY.substring(3);
        assertThat(server.result(submit("printf '\\033[31mkey " + split + "\\n' >&2; false"))
                        .error())
                .isEqualTo("exit 1: key ***");
    }

    @Test
    void theRunnersKeyIsMaskedIfAJobFindsIt() {
        assertThat(server.result(submit("echo key " + KEY + " >&2; false")).error())
                .isEqualTo("exit 1: key ***");
    }

    @Test
    void aSecretIsMaskedWhereverAnOverlongLineIsBroken() {
        String secret = "open, sesame größe";
        String huge = "key " + "Z9".repeat(20_000);
        var metadata = exec(
                "for n in $(seq 16360 16386); do printf \"%${n}s\" | tr ' ' .; echo \"$S.\"; done; echo \"<$HUGE>\" >&2; false",
                "env", Map.of("S", secret, "HUGE", huge));
        metadata.put("__secrets", "[\"%s\", \"%s\"]".formatted(secret, huge));
        String id = submit(metadata, Duration.ZERO);

        assertThat(server.result(id).error()).isEqualTo("exit 1: <\n***>");
        assertThat(String.join("", server.lines(id)).replaceAll("[.<>]", "")).isEqualTo("***".repeat(28));
    }

    @Test
    void execPassesArgumentsAndOddVariablesUntouched() {
        String words =
                submit("", "kind", "exec", "argv", List.of("printf", "%s\\n", "a b", "$HOME", "it's *", "größe 😀"));
        String odd =
                submit("", "kind", "exec", "argv", List.of("printenv", "app.mode"), "env", Map.of("app.mode", "on"));

        assertThat(output(words)).containsExactly("a b", "$HOME", "it's *", "größe 😀");
        assertThat(output(odd)).containsExactly("on");
    }

    @Test
    void workdirShellAndInputAreHonoured() throws IOException {
        String id = submit(
                "pwd -P; echo $0; wc -c | tr -d ' '",
                "workdir",
                folder.toString(),
                "shell",
                "/bin/bash",
                "stdin",
                "é\n'".repeat(100_000));

        assertThat(output(id)).containsExactly(folder.toRealPath().toString(), "/bin/bash", "400000");
        assertThat(output(submit("cat; echo end"))).containsExactly("end");
        assertThat(output(submit("echo unread", "stdin", "x".repeat(200_000)))).containsExactly("unread");
    }

    @Test
    void successCodesCoverAGuardButNotAFailedStart() {
        List<Integer> codes = List.of(0, 1, 2);

        assertThat(output(submit("test -e /nowhere && echo ran", "success_codes", codes)))
                .isEmpty();
        assertThat(server.result(submit("true", "workdir", "/nowhere", "success_codes", codes))
                        .error())
                .startsWith("cannot start the command")
                .contains("/nowhere");
    }

    @Test
    void aJobWithoutACommandOrProgramFails() {
        assertThat(server.result(submit(Map.of(), Duration.ZERO)).error()).contains("has no command");
        assertThat(server.result(submit("", "kind", "exec", "argv", List.of("/no/program")))
                        .error())
                .contains("/no/program");
    }

    @Test
    void aJobRunsAsItsUserOrNotAtAll() {
        String id = submit("id -un; id -G; echo $HOME", "user", "daemon");

        if (Host.ask("id", "-u").orElseThrow().equals("0")) {
            String home = Host.ask("getent", "passwd", "daemon").orElseThrow().split(":", -1)[5];
            assertThat(output(id))
                    .containsExactly("daemon", Host.ask("id", "-G", "daemon").orElseThrow(), home);
            assertThat(output(submit("id -u; id -G", "user", "54321:54322"))).containsExactly("54321", "54322");
        } else {
            assertThat(server.result(id).error()).contains("as user 'daemon'");
        }
        assertThat(output(submit("id -un", "user", System.getProperty("user.name"))))
                .containsExactly(System.getProperty("user.name"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"no-such-user", "4294967296", "4294967295", "-1", "", "daemon:no-such-group"})
    void anUnknownUserNeverBecomesAnother(String user) {
        assertThat(server.result(submit("true", "user", user)).error()).startsWith("cannot run as user");
    }

    @Test
    void theRunnerOffersItsHostAndKeepsItsId() {
        environment.putAll(Map.of("RUNNER_HOST", "db1", "RUNNER_CAPABILITIES", " gpu, ,ssd"));
        String id = start().id();

        Poll.Identity identity = server.polls.get(0).runner();
        assertThat(identity.capabilities()).containsExactly("shell-runner", "host:db1", "gpu", "ssd");
        assertThat(identity.boot().id()).isNotBlank();
        assertThat(System.nanoTime() - identity.boot().atNanos()).isPositive();
        assertThatThrownBy(this::start).hasMessageContaining("already running");
        runner.close();
        assertThat(start().id()).isEqualTo(id).startsWith("db1-");
    }

    @Test
    void aWrongSettingIsNamed() {
        assertThatThrownBy(() -> ShellRunner.from(Map.of()).start()).hasMessageContaining("CRONIQ_API_KEY");
        environment.put("RUNNER_MAX_INFLIGHT", "many");
        assertThatThrownBy(this::start).hasMessage("RUNNER_MAX_INFLIGHT must be a whole number from 1 up, not 'many'");
    }
}
