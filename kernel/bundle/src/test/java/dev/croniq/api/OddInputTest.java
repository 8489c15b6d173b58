package dev.croniq.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.testing.ServerFixture;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An odd request costs nobody else anything, and loses nothing. */
class OddInputTest extends ServerFixture {
    @Test
    void aHugeDurationIsRefusedWhereverItStands() {
        job("a:b");
        String huge = "999999999999999d";
        for (String field : List.of("timeout", "queue_ttl", "dead_letter_retention")) {
            assertThat(admin.put("/v1/jobs/a:b", "{'%s': '%s'}", field, huge)
                            .expect(400)
                            .get("message"))
                    .contains("100 years");
        }
        for (String schedule : List.of(huge, "every " + huge, "every 1h { spread " + huge + " }")) {
            admin.post("/v1/jobs/register", "{'job_key': 'a:b', 'schedule': '%s'}", schedule)
                    .expect(400);
        }
    }

    @Test
    void aRefusedRegistrationLeavesNoJob() {
        admin.post("/v1/jobs/register", "{'job_key': 'a:b', 'schedule': 'after no:such'}")
                .expect(400);
        admin.ask("/v1/jobs/a:b").expect(404);
    }

    @Test
    void aResultAndItsOutputSurviveBytesThatAreNoText() {
        job("a:b");
        String id = running("a:b");
        String written = "a\\u0000b\\ud83d";

        admin.post("/v1/work/" + id + "/events", "[{'message': '%s'}]", written).expect(200);
        admin.post(
                        "/v1/work/ack",
                        "{'runner_id': 'r1', 'execution_id': '%s', 'status': 'failure', 'error': '%s'}",
                        id,
                        written)
                .expect(200);

        assertThat(admin.ask("/v1/executions/" + id).get("error")).isEqualTo("a\uFFFDb\uFFFD");
        assertThat(admin.ask("/v1/executions/" + id + "/logs")
                        .json()
                        .get(0)
                        .get("message")
                        .asText())
                .isEqualTo("a\uFFFDb\uFFFD");
    }

    @Test
    void aStrangerCannotMakeTheServerKeepALargeBody() throws IOException {
        for (String header : List.of("Content-Length: 4000000", "Transfer-Encoding: chunked")) {
            try (Socket socket =
                    new Socket(InetAddress.getLoopbackAddress(), croniq.url().getPort())) {
                socket.setSoTimeout(30_000);
                socket.getOutputStream()
                        .write(("POST /v1/trigger HTTP/1.1\r\nHost: localhost\r\n" + header + "\r\n\r\n")
                                .getBytes(UTF_8));
                assertThat(new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine())
                        .contains(" 401 ");
            }
        }
        String padding = " ".repeat(100_000);
        nobody.client().post("/v1/auth/login", padding).expect(413);
        nobody.client().send("GET", "/health", padding).expect(413);
        admin.client().post("/v1/jobs", "{'job_key': 'a:b'}" + padding).expect(201);
    }

    @Test
    void aPingWithTooMuchOutputStillCounts() {
        admin.post("/v1/jobs", "{'job_key': 'a:b', 'external_grace': '10m'}").expect(201);
        String url = admin.get("/v1/jobs/a:b/ping-url").get("path").asText();

        String id = nobody.client().post(url, "x".repeat(5 << 20)).expect(200).get("execution_id");

        assertThat(admin.column("/v1/executions/" + id + "/logs", "message").get(0))
                .hasSize(16_384);
    }

    @Test
    void aMonitorMayAskWithHead() {
        assertThat(nobody.client().send("HEAD", "/ready", "").expect(200).text())
                .isEmpty();
        nobody.client().send("HEAD", "/v1/jobs", "").expect(401);
    }

    @Test
    void aClientThatIsLimitedToSomeJobsMayNotReloadAll() {
        client("'scopes': ['admin'], 'job_keys': ['mine:*']")
                .post("/v1/admin/reload-config", "{}")
                .expect(403);
    }
}
