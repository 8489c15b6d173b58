package dev.croniq.testing;

import static org.awaitility.Awaitility.await;

import dev.croniq.Croniq;
import dev.croniq.store.postgres.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Kernels in this process, on a real PostgreSQL. The fault suite has them as processes. */
@Timeout(180)
public abstract class ClusterFixture {
    public static final PostgresServer POSTGRES = PostgresServer.launch();
    public static final String KEY = "croniq_0123456789abcdef0123456789abcdef";
    public static final Map<String, String> ENVIRONMENT =
            Map.of("CRONIQ_API_KEY", KEY, "CRONIQ_API_KEY_SCOPES", "admin");

    static {
        QuickHashes.install();
    }

    public final String database = POSTGRES.url("postgres") + "?schema=s"
            + UUID.randomUUID().toString().replace("-", "");
    private final Deque<Croniq> started = new ArrayDeque<>();

    @TempDir
    public Path folder;

    @AfterEach
    public void stopAll() {
        started.forEach(Croniq::close);
    }

    public Croniq.Builder node() {
        return Croniq.builder().database(database).environment(ENVIRONMENT).listen("127.0.0.1:0");
    }

    public Croniq start(Croniq.Builder builder) {
        Croniq node = builder.start();
        started.push(node);
        return node;
    }

    /** A Croniqfile of jobs that run only when triggered. */
    public Path file(String name, String... jobs) throws IOException {
        return Files.writeString(
                folder.resolve(name),
                Stream.of(jobs)
                        .map("job %s {\n disabled\n retry none\n singleton\n}\n"::formatted)
                        .collect(Collectors.joining()));
    }

    public static Client admin(Croniq node) {
        return Client.at(node.url().getPort()).key(KEY);
    }

    public static ConditionFactory patiently() {
        return await().atMost(Duration.ofSeconds(60)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(50));
    }

    public static void awaitRole(Croniq node, String role) {
        Client client = admin(node);
        patiently().until(() -> client.get("/ready").get("role").equals(role));
    }
}
