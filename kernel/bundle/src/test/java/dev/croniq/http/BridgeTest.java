package dev.croniq.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.Croniq;
import dev.croniq.plugin.Json;
import dev.croniq.testing.Logged;
import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class BridgeTest {
    private static final String ADMIN_KEY = "croniq_0123456789abcdef0123456789abcdef";
    private static final String RAW = "/websocket";
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final HttpClient http = HttpClient.newHttpClient();
    private Croniq croniq;
    private Peer admin;

    @BeforeEach
    void start() throws Exception {
        croniq = Croniq.builder()
                .listen("127.0.0.1:0")
                .environment(Map.of("CRONIQ_INIT_API_KEY", ADMIN_KEY))
                .start();
        admin = new Peer(RAW, ADMIN_KEY);
        admin.ok("croniq.jobs.create", "{'job_key': 'a:b'}");
    }

    @AfterEach
    void stop() {
        croniq.close();
    }

    @Test
    void everyRouteOfTheApiHasItsAddress() throws Exception {
        admin.ok("croniq.jobs.update", "{'job_key': 'a:b', 'description': 'one'}");
        admin.ok("croniq.jobs.deactivate", "{'job_key': 'a:b'}");
        assertThat(admin.ok("croniq.jobs.get", "{'job_key': 'a:b'}")
                        .get("description")
                        .asText())
                .isEqualTo("one");
        assertThat(admin.ok("croniq.jobs.update", "{'job_key': 'a:b', 'description': null}")
                        .get("description")
                        .isNull())
                .isTrue();
        admin.ok("croniq.jobs.delete", "{'job_key': 'a:b'}");

        assertThat(admin.ok("croniq.jobs.list", "null")).isEmpty();
        assertThat(admin.ok("croniq.ready.get", "{}").get("role").asText()).isEqualTo("leader");
    }

    @Test
    void refusalsAreThoseOfHttp() throws Exception {
        Peer runner = new Peer(RAW, key("one").get("raw_key").asText());

        assertThat(runner.call("croniq.jobs.create", "{}").get("failureCode").asInt())
                .isEqualTo(403);
        assertThat(runner.call("croniq.nothing", "{}").get("failureCode").asInt())
                .isEqualTo(404);
        assertThat(runner.call("croniq.work.poll", "{'runner_id': 7}")
                        .at("/body/field")
                        .asText())
                .isEqualTo("runner_id");
        assertThat(runner.call("croniq.work.poll", "[]").get("failureCode").asInt())
                .isEqualTo(400);
        String deep = "{'job_key': 'a:b', 'metadata': {'a': %s}}".formatted("[".repeat(31) + "]".repeat(31));
        assertThat(admin.call("croniq.trigger", deep).get("message").asText()).contains("nested too deeply");
        runner.send("{'type': 'send', 'address': 'croniq.work.poll', 'body': {'runner_id': 'r'}}");
        assertThat(runner.received.take().get("message").asText()).contains("needs a replyAddress");
    }

    @Test
    void itTakesAKeyInAHeaderOrATicketOnce() throws Exception {
        HttpRequest ask = HttpRequest.newBuilder(croniq.url().resolve("/v1/auth/ticket"))
                .header("Authorization", "ApiKey " + ADMIN_KEY)
                .POST(HttpRequest.BodyPublishers.noBody())
                .build();
        String query = RAW + "?ticket="
                + Json.MAPPER
                        .readTree(http.send(ask, HttpResponse.BodyHandlers.ofString())
                                .body())
                        .get("ticket")
                        .asText();

        assertThat(new Peer(query, null).ok("croniq.jobs.list", "{}")).hasSize(1);
        for (String refused : List.of(query, RAW, RAW + "?ticket=" + ADMIN_KEY)) {
            assertThatThrownBy(() -> new Peer(refused, null)).rootCause().hasMessageContaining("401");
        }
    }

    @Test
    void sockJsOffersNothingButItsWebSocket() throws Exception {
        for (String path : List.of("iframe.html", "000/session/eventsource")) {
            HttpRequest request = HttpRequest.newBuilder(croniq.url().resolve("/eventbus/" + path))
                    .header("Authorization", "ApiKey " + ADMIN_KEY)
                    .build();
            assertThat(http.send(request, HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(404);
        }
    }

    @Test
    void noRunnerHearsForgesOrAnswersTheMessagesOfAnother() throws Exception {
        List<Object> onTheBus = new CopyOnWriteArrayList<>();
        croniq.host().vertx().eventBus().consumer("application", message -> onTheBus.add(message.body()));
        Peer one = new Peer(RAW, key("one").get("raw_key").asText());
        Peer other = new Peer(RAW, key("other").get("raw_key").asText());
        park(one, "r1");

        for (String address : List.of("croniq.work.poll", "r", "__vertx.reply.1", "application")) {
            other.send("{'type': 'register', 'address': '%s'}".formatted(address));
            other.send("{'type': 'publish', 'address': '%s', 'body': {}}".formatted(address));
            other.send("{'type': 'send', 'address': '%s', 'body': {'work': []}}".formatted(address));
            for (int i = 0; i < 3; i++) {
                assertThat(other.received.take().get("type").asText()).isEqualTo("err");
            }
        }
        String id = trigger();
        assertThat(one.received.take().at("/body/work/0/execution_id").asText()).isEqualTo(id);

        other.send("""
                {'type': 'send', 'address': 'croniq.work.ack', 'replyAddress': 'r', 'headers': {'caller': 'one'},
                 'body': {'runner_id': 'r1', 'execution_id': '%s', 'status': 'success'}}""".formatted(id));
        assertThat(other.received.take().get("failureCode").asInt()).isEqualTo(403);
        assertThat(state(id)).isEqualTo("claimed");
        assertThat(onTheBus).isEmpty();
    }

    @Test
    void aBrokenConnectionWithdrawsItsPollAndLogsNoError() throws Exception {
        try (Logged log = new Logged();
                Socket raw = new Socket(
                        InetAddress.getLoopbackAddress(), croniq.url().getPort())) {
            raw.getOutputStream().write("""
                    GET /eventbus/websocket HTTP/1.1\r
                    Host: localhost\r
                    Authorization: ApiKey %s\r
                    Connection: Upgrade\r
                    Upgrade: websocket\r
                    Sec-WebSocket-Version: 13\r
                    Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r
                    \r
                    """.formatted(ADMIN_KEY).getBytes(StandardCharsets.UTF_8));
            assertThat(raw.getInputStream().read()).isEqualTo('H');
            byte[] poll = poll("gone").replace('\'', '"').getBytes(StandardCharsets.UTF_8);
            // One text frame, masked with zeros.
            raw.getOutputStream().write(new byte[] {(byte) 0x81, (byte) (0x80 | poll.length), 0, 0, 0, 0});
            raw.getOutputStream().write(poll);
            awaitRunner("gone");
            raw.setSoLinger(true, 0);
            raw.close();

            // The first answer on the same event loop may overtake the reset, but not the second.
            admin.ok("croniq.jobs.list", "{}");
            admin.ok("croniq.jobs.list", "{}");
            assertThat(state(trigger())).isEqualTo("queued");
            assertThat(log.lines).isEmpty();
        }
    }

    @Test
    void closingASockJsSessionWithdrawsItsPoll() throws Exception {
        Peer browser = new Peer("/000/session/websocket", ADMIN_KEY);
        browser.socket
                .sendText(Json.write(List.of(poll("gone").replace('\'', '"'))), true)
                .join();
        awaitRunner("gone");

        browser.socket.sendClose(WebSocket.NORMAL_CLOSURE, "").join();
        browser.closed.get();

        assertThat(state(trigger())).isEqualTo("queued");
    }

    @Test
    void revokingAKeyClosesItsSocketAndWithdrawsItsPoll() throws Exception {
        JsonNode key = key("one");
        Peer runner = new Peer(RAW, key.get("raw_key").asText());
        park(runner, "r1");

        admin.ok(
                "croniq.api-keys.delete",
                "{'id': '%s'}".formatted(key.get("key_id").asText()));

        assertThat(runner.closed.get()).contains("revoked");
        assertThat(state(trigger())).isEqualTo("queued");
    }

    @Test
    void registeringListensToAStream() throws Exception {
        Peer listener = new Peer(RAW, ADMIN_KEY);
        String id = trigger();
        listener.send("{'type': 'register', 'address': 'croniq.executions.logs.stream', 'headers': {'id': '%s'}}"
                .formatted(id));
        admin.ok("croniq.executions.cancel", "{'id': '%s'}".formatted(id));

        JsonNode event = listener.received.take();
        assertThat(event.at("/headers/event").asText()).isEqualTo("end");
        assertThat(event.at("/body/state").asText()).isEqualTo("cancelled");
    }

    @Test
    void aClientHearsTheSchedulersEventsIfItMay() throws Exception {
        String register = "{'type': 'register', 'address': 'croniq.scheduler.events'}";
        Peer runner = new Peer(RAW, key("one").get("raw_key").asText());
        runner.send(register);
        assertThat(runner.received.take().get("failureCode").asInt()).isEqualTo(403);

        Peer listener = new Peer(RAW, ADMIN_KEY);
        listener.send(register);
        assertThat(listener.received.take().at("/headers/event").asText()).isEqualTo("listening");
        String id = trigger();
        JsonNode event = listener.received.take();
        assertThat(event.at("/headers/event").asText()).isEqualTo("execution_changed");
        assertThat(event.at("/body/id").asText()).isEqualTo(id);
    }

    private JsonNode key(String name) throws Exception {
        JsonNode client = admin.ok(
                "croniq.api-clients.create", "{'name': '%s', 'scopes': ['work:poll', 'work:ack']}".formatted(name));
        return admin.ok(
                "croniq.api-keys.create",
                "{'client_id': '%s'}".formatted(client.get("client_id").asText()));
    }

    private static String poll(String runner) {
        return "{'type': 'send', 'address': 'croniq.work.poll', 'replyAddress': 'r', 'body': {'runner_id': '%s'}}"
                .formatted(runner);
    }

    private void park(Peer peer, String runner) {
        peer.send(poll(runner));
        awaitRunner(runner);
    }

    private void awaitRunner(String runner) {
        await().atMost(PATIENCE)
                .until(() -> admin.ok("croniq.runners.list", "{}").toString().contains(runner));
    }

    private String trigger() throws Exception {
        return admin.ok("croniq.trigger", "{'job_key': 'a:b'}")
                .get("execution_id")
                .asText();
    }

    private String state(String id) throws Exception {
        return admin.ok("croniq.executions.get", "{'id': '%s'}".formatted(id))
                .get("state")
                .asText();
    }

    /** A client that writes the protocol by hand, with single quotes for double ones. */
    private final class Peer implements WebSocket.Listener {
        final BlockingQueue<JsonNode> received = new LinkedBlockingQueue<>();
        final CompletableFuture<String> closed = new CompletableFuture<>();
        private final ByteArrayOutputStream parts = new ByteArrayOutputStream();
        private final WebSocket socket;

        Peer(String path, String key) {
            WebSocket.Builder builder = http.newWebSocketBuilder();
            if (key != null) {
                builder.header("Authorization", "ApiKey " + key);
            }
            URI address = URI.create(
                    "ws://127.0.0.1:%d/eventbus%s".formatted(croniq.url().getPort(), path));
            socket = builder.buildAsync(address, this).join();
        }

        void send(String message) {
            socket.sendText("{\"type\": \"ping\"}", true).join();
            socket.sendText(message.replace('\'', '"'), true).join();
        }

        JsonNode call(String address, String body) throws InterruptedException {
            send("{'type': 'send', 'address': '%s', 'replyAddress': 'r', 'body': %s}".formatted(address, body));
            return received.take();
        }

        JsonNode ok(String address, String body) throws InterruptedException {
            JsonNode reply = call(address, body);
            assertThat(reply.get("type").asText()).as(reply.toString()).isEqualTo("rec");
            return reply.get("body");
        }

        @Override
        public CompletionStage<?> onText(WebSocket from, CharSequence data, boolean last) {
            return onBinary(from, StandardCharsets.UTF_8.encode(data.toString()), last);
        }

        @Override
        public CompletionStage<?> onBinary(WebSocket from, ByteBuffer data, boolean last) {
            while (data.hasRemaining()) {
                parts.write(data.get());
            }
            if (last) {
                String message = parts.toString(StandardCharsets.UTF_8);
                // What is no object is a frame of SockJS itself.
                if (message.startsWith("{")) {
                    received.add(Json.read(message, JsonNode.class));
                }
                parts.reset();
            }
            from.request(1);
            return null;
        }

        @Override
        public CompletionStage<?> onClose(WebSocket from, int status, String reason) {
            closed.complete(reason);
            return null;
        }
    }
}
