package dev.croniq.cluster;

import static org.awaitility.Awaitility.await;

import dev.croniq.Croniq;
import dev.croniq.http.Client;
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
abstract class ClusterFixture {
    static final PostgresServer POSTGRES = PostgresServer.launch();
    static final String KEY = "croniq_0123456789abcdef0123456789abcdef";
    static final Map<String, String> ENVIRONMENT = Map.of("CRONIQ_API_KEY", KEY, "CRONIQ_API_KEY_SCOPES", "admin");

    final String database = POSTGRES.url("postgres") + "?schema=s"
            + UUID.randomUUID().toString().replace("-", "");
    private final Deque<Croniq> started = new ArrayDeque<>();

    @TempDir
    Path folder;

    @AfterEach
    void stopAll() {
        started.forEach(Croniq::close);
    }

    Croniq.Builder node() {
        return Croniq.builder().database(database).environment(ENVIRONMENT).listen("127.0.0.1:0");
    }

    Croniq start(Croniq.Builder builder) {
        Croniq node = builder.start();
        started.push(node);
        return node;
    }

    /** A Croniqfile of jobs that run only when triggered. */
    Path file(String name, String... jobs) throws IOException {
        return Files.writeString(
                folder.resolve(name),
                Stream.of(jobs)
                        .map("job %s {\n disabled\n retry none\n singleton\n}\n"::formatted)
                        .collect(Collectors.joining()));
    }

    static Client admin(Croniq node) {
        return Client.at(node.url().getPort()).key(KEY);
    }

    static ConditionFactory patiently() {
        return await().atMost(Duration.ofSeconds(60)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(50));
    }

    static void awaitRole(Croniq node, String role) {
        Client client = admin(node);
        patiently().until(() -> client.get("/ready").get("role").equals(role));
    }
}
