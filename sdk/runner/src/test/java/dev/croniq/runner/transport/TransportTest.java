package dev.croniq.runner.transport;

import static dev.croniq.runner.FakeServer.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.runner.Trigger;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Both transports put the same JSON on the wire. */
@ParameterizedClass(name = "bridge: {0}")
@ValueSource(booleans = {false, true})
class TransportTest {
    private static final Poll.Identity RUNNER =
            new Poll.Identity("r1", "i1", new Poll.Boot("b1", null), 8, List.of("gpu"), List.of());
    private static final Poll POLL =
            new Poll(RUNNER, 1, List.of(), List.of(), null, 1_000, false, false, new Poll.Turn(2, 1));

    private record Received(String target, Object body, BiConsumer<Integer, String> answer, Runnable hangUp) {}

    private final Vertx vertx = Vertx.vertx();
    private final boolean bridge;
    private final BlockingQueue<Received> received = new LinkedBlockingQueue<>();
    private final AtomicInteger closedConnections = new AtomicInteger();
    private final HttpServer server = listen();
    private Transport transport;

    TransportTest(boolean bridge) {
        this.bridge = bridge;
        transport = connect("secret", server);
    }

    @AfterEach
    void close() {
        transport.close();
        vertx.close().await();
    }

    private HttpServer listen() {
        return vertx.createHttpServer()
                .connectionHandler(connection -> connection.closeHandler(closed -> closedConnections.incrementAndGet()))
                .requestHandler(this::serve)
                .listen(0, "127.0.0.1")
                .await();
    }

    private void serve(HttpServerRequest request) {
        if (!"ApiKey secret".equals(request.getHeader("Authorization"))) {
            request.response().setStatusCode(401).end("<html>no</html>");
        } else if (request.path().equals("/eventbus/websocket")) {
            request.toWebSocket()
                    .onSuccess(socket -> socket.closeHandler(closed -> closedConnections.incrementAndGet())
                            .textMessageHandler(text -> {
                                var frame = new JsonObject(text);
                                if (frame.getString("type").equals("send")) {
                                    received.add(new Received(
                                            frame.getString("address"),
                                            frame.getValue("body"),
                                            (status, body) -> {
                                                JsonObject reply = status == 200
                                                        ? JsonObject.of("body", new JsonObject(body), "type", "rec")
                                                        : new JsonObject(body)
                                                                .put("type", "err")
                                                                .put("failureCode", status);
                                                socket.writeBinaryMessage(
                                                        reply.put("address", frame.getString("replyAddress"))
                                                                .toBuffer());
                                            },
                                            socket::close));
                                }
                            }));
        } else {
            request.body()
                    .onSuccess(body -> received.add(new Received(
                            request.method() + " " + request.uri(),
                            body.length() == 0 ? null : Json.decodeValue(body),
                            (status, reply) ->
                                    request.response().setStatusCode(status).end(reply),
                            request.connection()::close)));
        }
    }

    private Transport connect(String key, HttpServer... cluster) {
        var servers = new Servers(
                Stream.of(cluster)
                        .map(node -> "http://127.0.0.1:" + node.actualPort() + "/")
                        .toList(),
                false);
        return bridge ? new BridgeTransport(servers, key) : new HttpTransport(servers, key);
    }

    private Received expect(String request, String address) throws InterruptedException {
        Received call = received.poll(60, TimeUnit.SECONDS);
        assertThat(call.target).isEqualTo(bridge ? address : request);
        return call;
    }

    private Received expectPoll() throws InterruptedException {
        return expect("POST /v1/work/poll", "croniq.work.poll");
    }

    @Test
    void aPollCarriesAcksAndBringsWork() throws Exception {
        var ack = new Ack("e0", Ack.Status.FAILURE, "naïve 😀", 12, true, Map.of("n", "1"));
        var reply = transport.poll(
                new Poll(RUNNER, 3, List.of("e1"), List.of(ack), List.of("a:*"), 50, true, false, new Poll.Turn(2, 1)));

        Received call = expectPoll();
        assertThat(call.body).isEqualTo(new JsonObject("""
                {"runner_id": "r1", "instance_id": "i1", "boot_id": "b1", "capabilities": ["gpu"], "tags": [],
                 "job_keys": ["a:*"], "inflight": ["e1"], "number": 2, "settled": 1, "max_inflight": 3, "wait_ms": 50, "recall": true,
                 "masks_secrets": true, "capacity": 8,
                 "acks": [{"execution_id": "e0", "status": "failure", "error": "naïve 😀", "duration_ms": 12,
                           "permanent": true, "state": {"n": "1"}}]}"""));
        String large = "é".repeat(200_000);
        call.answer.accept(200, """
                {"news": {"a": [1]}, "cancel": ["e1"], "work": [{"execution_id": "e2", "job_key": "a:b", "attempt": 3,
                 "scheduled_for": "2027-01-01T00:00:00.5Z", "timeout": "1h30m", "state": null, "more": [{}],
                 "metadata": {"k": "%s"}}]}""".formatted(large));

        assertThat(reply.get().cancel()).containsExactly("e1");
        Work work = reply.get().work().get(0);
        assertThat(work)
                .isEqualTo(new Work(
                        "e2", "a:b", work.scheduledFor(), 3, Map.of("k", large), Duration.ofMinutes(90), Map.of()));
        assertThat(work.scheduledFor()).isEqualTo("2027-01-01T00:00:00.5Z");
    }

    @Test
    void otherCallsPassAParkedPoll() throws Exception {
        var parked = transport.poll(POLL);
        expectPoll();

        var sent = transport.events("e1", List.of(new LogEvent(1, "info", "hi", Map.of(), Long.MAX_VALUE)));
        Received events = expect("POST /v1/work/e1/events", "croniq.work.events");
        String lines = "[{\"seq\":1,\"level\":\"info\",\"message\":\"hi\",\"age_ms\":0}]";
        assertThat(Json.encode(events.body))
                .isEqualTo(bridge ? "{\"execution_id\":\"e1\",\"events\":" + lines + "}" : lines);
        events.answer.accept(200, "{\"accepted\": 1}");
        sent.get();

        var warnings = transport.register(Registration.of("a", "5m")
                .withMaxAttempts(1)
                .withSetting("dead_letter_enabled", false)
                .withSetting("tags", List.of("x")));
        Received register = expect("POST /v1/jobs/register", "croniq.jobs.register");
        assertThat(register.body)
                .isEqualTo(JsonObject.of(
                        "job_key",
                        "a",
                        "schedule",
                        "5m",
                        "max_retries",
                        1,
                        "restore_omitted",
                        true,
                        "dead_letter_enabled",
                        false,
                        "tags",
                        JsonArray.of("x")));
        register.answer.accept(200, "{\"warnings\": [\"odd\"]}");
        assertThat(warnings.get()).containsExactly("odd");

        var status = transport.execution("e1", 5);
        expect("GET /v1/executions/e1?wait_ms=5", "croniq.executions.get")
                .answer
                .accept(200, """
                {"id": "e1", "job_key": "a", "state": "failed", "attempt": 2, "error": "x", "retry_id": "e2", "tags": [null]}""");
        assertThat(status.get()).isEqualTo(new ExecutionStatus("e1", "a", "failed", 2, "x", "e2"));
        assertThat(parked).isNotDone();
    }

    @Test
    void eachTriggerGetsItsOwnResult() throws Exception {
        var results = transport.trigger(List.of(
                Trigger.of("a").withRunAt(Instant.EPOCH).withIdempotencyKey("k").fields(),
                Trigger.of("b").fields()));

        Received call = expect("POST /v1/trigger/batch", "croniq.trigger.batch");
        assertThat(call.body).isEqualTo(new JsonObject("""
                {"triggers": [{"job_key": "a", "idempotency_key": "k", "run_at": "1970-01-01T00:00:00Z"}, {"job_key": "b"}]}"""));
        call.answer.accept(200, """
                {"results": [{"execution_id": "e1", "deduplicated": true}, {"execution_id": "", "status": 404, "message": "no b"}]}""");

        assertThat(results.get().get(0)).isEqualTo(new Triggered("e1", true, false, null));
        assertThat(results.get().get(1).refusal().status()).isEqualTo(404);
    }

    @Test
    void aTriggerWhoseConnectionBreaksIsNotRepeated() throws Exception {
        var results = transport.trigger(List.of(Trigger.of("a").fields()));

        expect("POST /v1/trigger/batch", "croniq.trigger.batch").hangUp.run();

        assertThatThrownBy(results::get).hasCauseInstanceOf(IOException.class);
        assertThat(received).isEmpty();
    }

    @Test
    void aRefusalKeepsItsStatusAndMessage() throws Exception {
        var cancelled = transport.cancel("e1");

        expect("POST /v1/executions/e1/cancel", "croniq.executions.cancel")
                .answer
                .accept(409, "{\"message\": \"finished\"}");

        assertThatThrownBy(cancelled::get).cause().hasMessage("finished").hasFieldOrPropertyWithValue("status", 409);
    }

    @Test
    void aWrongKeyIsARefusal() {
        try (Transport stranger = connect("wrong", server)) {
            assertThatThrownBy(stranger.poll(POLL)::get).cause().hasFieldOrPropertyWithValue("status", 401);
            assertThatThrownBy(stranger.trigger(List.of(Trigger.of("a").fields()))::get)
                    .cause()
                    .hasFieldOrPropertyWithValue("status", 401);
        }
    }

    @Test
    void cancellingAPollClosesItsConnection() throws Exception {
        var parked = transport.poll(POLL);
        expectPoll();

        parked.cancel(true);

        eventually(() -> closedConnections.get() > 0);
    }

    @Test
    void aCallPassesOverAnAddressThatIsDown() throws Exception {
        HttpServer down = listen();
        transport = connect("secret", down, server);
        down.close().await();

        var reply = transport.poll(POLL);

        expectPoll().answer.accept(200, "{\"work\": [], \"cancel\": []}");
        assertThat(reply.get().work()).isEmpty();
    }

    @Test
    void withAnotherAddressToTurnToAPollWaitsOnlyBriefly() throws Exception {
        transport = connect("secret", server, listen());

        var unused = transport.poll(
                new Poll(RUNNER, 1, List.of(), List.of(), null, 30_000, false, false, new Poll.Turn(2, 1)));

        assertThat(((JsonObject) expectPoll().body).getInteger("wait_ms")).isEqualTo(3_000);
    }

    @Test
    void plainHttpIsOnlyForThisMachineUnlessAllowed() {
        List<String> remote = List.of("http://127.0.0.1.example.invalid");

        assertThatThrownBy(() -> new Servers(remote, false)).hasMessageContaining("unencrypted");
        assertThatThrownBy(() -> new Servers(List.of("localhost:4000"), true))
                .hasMessageContaining("must start with http");
        assertThat(new Servers(remote, true).current()).isEqualTo(remote.get(0));
    }
}
