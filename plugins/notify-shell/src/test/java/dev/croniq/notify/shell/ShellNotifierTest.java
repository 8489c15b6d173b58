package dev.croniq.notify.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.Position;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellNotifierTest {
    private static final Position HERE = new Position("Croniqfile", 1, 1);

    @TempDir
    Path folder;

    private static Directive directive(String name, String value) {
        return new Directive(name, HERE, List.of(new Directive.Value(value, HERE, false)), null);
    }

    private Future<Void> send(String cause, String command, String timeout) {
        Map<String, String> environment = Map.of(
                "PATH",
                System.getenv("PATH"),
                "CRONIQ_DB",
                "secret",
                "ROOM",
                "ops",
                "CRONIQ_ALERT_ENV_PASSTHROUGH",
                "ROOM");
        var context = (PluginContext) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {PluginContext.class},
                (proxy, method, arguments) -> method.getName().equals("environment") ? environment : "1.0");
        return new ShellNotifier()
                .send(
                        Alert.of(
                                UUID.randomUUID(),
                                "r",
                                Alert.Kind.JOB_FAILED,
                                "job:a:b",
                                "a:b failed",
                                cause,
                                Instant.EPOCH),
                        new Channel(
                                "ops",
                                directive("shell", "cd '" + folder + "'; " + command),
                                List.of(directive("timeout", timeout))),
                        context);
    }

    @Test
    void aJobsTextStaysTextAndTheServersVariablesStayHidden() throws IOException {
        String cause = "'; touch pwned; \"$(touch pwned)\" `touch pwned`\né😀";
        send(cause, "printf %s \"$CRONIQ_ERROR|$ROOM|$CRONIQ_DB\" > variables; cat > input", "60s")
                .await();

        assertThat(Files.readString(folder.resolve("variables"))).isEqualTo(cause + "|ops|");
        assertThat(new JsonObject(Files.readString(folder.resolve("input"))).getString("error"))
                .isEqualTo(cause);
        assertThat(folder.resolve("pwned")).doesNotExist();
    }

    @Test
    void aFailureGivesTheExitCodeAndTheLastError() {
        assertThat(send("x".repeat(100_000), "seq 100000; echo no route >&2; exit 3", "60s")
                        .cause())
                .hasMessage("exit 3: no route");
    }

    @Test
    void aHungCommandIsKilledWithItsChildren() throws IOException {
        assertThat(send("x", "(sleep 120 & echo $! > orphan); sleep 120 | cat", "2s")
                        .cause())
                .hasMessage("the command was killed after 2s");

        // A zombie that nothing has reaped has no command.
        long orphan = Long.parseLong(Files.readString(folder.resolve("orphan")).strip());
        assertThat(ProcessHandle.of(orphan).flatMap(process -> process.info().command()))
                .isEmpty();
    }
}
