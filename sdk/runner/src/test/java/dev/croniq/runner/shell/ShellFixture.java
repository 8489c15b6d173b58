package dev.croniq.runner.shell;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.croniq.runner.FakeServer;
import dev.croniq.runner.transport.Ack;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A shell runner with real processes, taking work from a server in memory. */
abstract class ShellFixture {
    static final String KEY = "croniq_0123456789abcdef";

    final FakeServer server = new FakeServer();
    final Map<String, String> environment = new HashMap<>(Map.of("PATH", "/usr/bin:/bin", "CRONIQ_API_KEY", KEY));

    @TempDir
    Path folder;

    ShellRunner runner;

    ShellRunner start() {
        runner = ShellRunner.from(environment)
                .transport(server)
                .dataDir(folder)
                .killGrace(Duration.ofSeconds(1))
                .start();
        return runner;
    }

    @AfterEach
    void close() {
        if (runner != null) {
            runner.close();
        }
    }

    static Map<String, String> exec(String script, Object... settings) {
        var command = new ObjectMapper().createObjectNode().put("kind", "shell").put("command", script);
        for (int i = 0; i < settings.length; i += 2) {
            command.putPOJO((String) settings[i], settings[i + 1]);
        }
        return new HashMap<>(Map.of("__runner_exec", command.toString()));
    }

    String submit(Map<String, String> metadata, Duration timeout) {
        if (runner == null) {
            start();
        }
        return server.add("shop:restock", metadata, timeout, Map.of());
    }

    String submit(String script, Object... settings) {
        return submit(exec(script, settings), Duration.ZERO);
    }

    List<String> output(String id) {
        Ack ack = server.result(id);
        assertThat(ack.status()).as(ack.error()).isEqualTo(Ack.Status.SUCCESS);
        return server.lines(id);
    }

    /** A zombie has ended, though Java counts it as alive. */
    static boolean running(String pid) {
        return !Host.ask("ps", "-o", "stat=", "-p", pid).orElse("Z").startsWith("Z");
    }
}
