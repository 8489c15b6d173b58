package dev.croniq.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.Croniq;
import dev.croniq.plugin.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A whole server on SQLite for each test, whose clock stands still until the test moves it. */
@Timeout(120)
public abstract class ServerFixture {
    public static final Instant START = Instant.parse("2031-03-03T10:00:30Z");
    public static final String SECRET = "s3cret-token";
    public static final String KEY = "croniq_0123456789abcdef0123456789abcdef";

    static {
        QuickHashes.install();
    }

    @TempDir
    public Path folder;

    public volatile Instant now = START;
    public String address = "127.0.0.1:0";
    public Croniq croniq;
    public Api nobody;
    public Api admin;

    @BeforeEach
    public void start() throws IOException {
        Path file = Files.writeString(folder.resolve("Croniqfile"), """
                calendar closed-at-christmas {
                  timezone UTC
                  exclude annual 12-25
                }
                job file:report {
                  every day at 02:00 { timezone UTC }
                  runner exec { args report {env.TOKEN} }
                }
                """ + moreCroniqfile());
        croniq = configure(Croniq.builder())
                .croniqfile(file)
                .dataDirectory(folder.resolve("data"))
                .environment(Map.of(
                        "TOKEN",
                        SECRET,
                        "CRONIQ_API_KEY",
                        KEY,
                        "CRONIQ_API_KEY_SCOPES",
                        "admin",
                        "CRONIQ_ENV",
                        "staging"))
                .clock(() -> now)
                .listen(address)
                .start();
        nobody = new Api(Client.at(croniq.url().getPort()));
        admin = new Api(nobody.client().key(KEY));
    }

    @AfterEach
    public void stop() {
        croniq.close();
    }

    public Croniq.Builder configure(Croniq.Builder builder) {
        return builder;
    }

    public String moreCroniqfile() {
        return "";
    }

    public void restart() throws IOException {
        stop();
        start();
    }

    /** The scheduler has caught up with the new time when this returns. */
    public void pass(Duration time) {
        now = now.plus(time);
        nobody.get("/health");
    }

    /** @param rights the members of a new API client, but for its name */
    public Api client(String rights) {
        String id = admin.post("/v1/api-clients", "{'name': '%s', %s}", UUID.randomUUID(), rights)
                .expect(201)
                .get("client_id");
        return new Api(nobody.client()
                .key(admin.post("/v1/api-keys", "{'client_id': '%s'}", id)
                        .expect(201)
                        .get("raw_key")));
    }

    /** A job with one attempt, so that a failure leaves a dead letter. */
    public void job(String key) {
        admin.post("/v1/jobs", "{'job_key': '%s', 'max_retries': 1}", key).expect(201);
    }

    public String trigger(String key) {
        now = now.plusMillis(1);
        return admin.post("/v1/trigger", "{'job_key': '%s'}", key).expect(200).get("execution_id");
    }

    public JsonNode poll(Api as, String runner, String more) {
        return as.post("/v1/work/poll", "{'runner_id': '%s', 'wait_ms': 0 %s}", runner, more)
                .expect(200)
                .json()
                .get("work");
    }

    /** Triggers the job, and has the runner r1 take what has waited longest. */
    public String running(String key) {
        trigger(key);
        return poll(admin, "r1", ", 'job_keys': ['%s']".formatted(key))
                .get(0)
                .get("execution_id")
                .asText();
    }

    public String finish(String id, String status, long millis) {
        admin.post(
                        "/v1/work/ack",
                        "{'runner_id': 'r1', 'execution_id': '%s', 'status': '%s', 'duration_ms': %d, 'error': 'boom'}",
                        id,
                        status,
                        millis)
                .expect(200);
        return id;
    }

    public String dead(String key) {
        return finish(running(key), "failure", 5);
    }

    public static JsonNode json(String text) {
        return Json.read(text.replace('\'', '"'), JsonNode.class);
    }

    /** The value has these members, among others. */
    public static void assertHas(JsonNode value, String members, Object... values) {
        json(Api.fill(members, values))
                .forEachEntry((name, expected) ->
                        assertThat(value.get(name)).as("%s in %s", name, value).isEqualTo(expected));
    }
}
