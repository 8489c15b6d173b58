package dev.croniq.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.croniq.feature.Authenticator;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Credential;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.port.Capacity;
import dev.croniq.port.HttpSettings;
import dev.croniq.port.JsonWeight;
import dev.croniq.testing.Client;
import io.netty.buffer.Unpooled;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The limits of a port, as on a heap of 8 MiB. CrowdedPortIT holds a real server to them. */
@Timeout(120)
class CapacityTest {
    private static final String KEY = "Authorization: ApiKey any\r\n";
    private static final String LARGE = "{'text':'%s'}".formatted("x".repeat(4_000_000));

    record Text(@Nullable String text) {}

    private final Vertx vertx = Vertx.vertx();
    private final List<Socket> sockets = new ArrayList<>();
    private final Promise<Integer> slowWork = Promise.promise();
    private final AtomicInteger begun = new AtomicInteger();
    private int port;

    private Client start(Duration patience) {
        Authenticator anyKey = new Authenticator() {
            @Override
            public Future<Credential> authenticate(String authorization) {
                return Future.succeededFuture(Credential.permanent(Caller.SYSTEM));
            }

            @Override
            public Future<Credential> redeem(String ticket) {
                return authenticate(ticket);
            }
        };
        HttpApi api = new HttpApi(vertx, anyKey, HttpSettings.plain("127.0.0.1", 0), new Capacity(8 << 20, patience));
        api.post("/quick", Text.class, (caller, text) -> Future.succeededFuture(1));
        api.post("/open", Text.class, (caller, text) -> Future.succeededFuture(1))
                .open();
        api.post("/slow", Text.class, (caller, text) -> {
            begun.incrementAndGet();
            return slowWork.future();
        });
        api.stream("/stream", Operation.None.class, (caller, none, events) -> {
            events.open();
            return events.closed();
        });
        api.raw(
                HttpMethod.POST,
                "/own",
                (context, credential) -> context.request().body().onSuccess(body -> context.end("1")));
        api.raw(
                HttpMethod.POST,
                "/raw",
                (context, credential) -> api.body(context)
                        .onComplete(
                                body -> context.response().endHandler(own -> {}).end("1"), context::fail));
        port = api.listen().await().actualPort();
        return Client.at(port).key("any");
    }

    private Client start() {
        return start(Duration.ofMinutes(5));
    }

    @AfterEach
    void stop() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        vertx.close().await();
    }

    @Test
    void aRequestThatStallsGets408ButAnAnswerMayTakeItsTime() throws IOException {
        start(Duration.ofMillis(500));
        Socket waiting = send(post("/slow", KEY, 2) + "{}");
        List<Socket> stalled = List.of(
                send("POST /open HTTP/1.1\r\nHo"),
                send(post("/open", "", 10) + "{"),
                send(post("/quick", KEY, 10) + "{"),
                send(post("/own", KEY, 10) + "{"));

        for (Socket socket : stalled) {
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 408")
                    .contains("too_slow");
        }
        slowWork.complete(1);
        assertThat(status(waiting)).isEqualTo(200);
    }

    @Test
    void strangersCrowdOutOnlyEachOtherAndTheHeaviestFirst() throws IOException {
        Client runner = start();
        Socket polling = send(post("/slow", KEY, 2) + "{}");
        Socket modest = send(post("/open", "", 2) + "{");
        await().until(() -> begun.get() == 1);
        List<Socket> heavy = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            heavy.add(send(post("/open", "", 65_000) + " ".repeat(64_000)));
            runner.post("/quick", "{}").expect(200);
        }

        assertThat(status(heavy.get(0))).isEqualTo(503);
        modest.getOutputStream().write('}');
        assertThat(status(modest)).isEqualTo(200);
        for (int i = 0; i < 100; i++) {
            send("");
        }
        Client.at(port).key("any").post("/quick", "{}").expect(200);
        slowWork.complete(1);
        assertThat(status(polling)).isEqualTo(200);
    }

    @Test
    void aLargeBodyCountsUntilItsWorkIsDoneEvenIfItsSenderLeaves() throws IOException {
        Client client = start();
        Socket leaving = send(post("/slow", KEY, LARGE.length()) + LARGE.replace('\'', '"'));
        await().atMost(Duration.ofSeconds(60)).until(() -> begun.get() == 1);
        leaving.close();

        Client.Reply refused = client.post("/quick", LARGE).expect(503);
        assertThat(refused.get("error")).isEqualTo("busy");
        assertThat(refused.header("Retry-After")).isEqualTo("1");
        client.post("/quick", "{}").expect(200);
        slowWork.complete(1);
        for (int i = 0; i < 3; i++) {
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> client.post("/quick", LARGE).status() == 200);
        }
    }

    @Test
    void theBodyOfARawHandlerCountsOnlyUntilItsAnswer() {
        Client client = start();
        for (int i = 0; i < 3; i++) {
            client.post("/raw", LARGE).expect(200);
        }
    }

    @Test
    void connectionsAndStreamsAreRefusedWhenFullAndTheirRoomComesBack() throws IOException {
        Client client = start();
        for (String request : List.of("GET /stream HTTP/1.1\r\nHost: a\r\n" + KEY + "\r\n", post("/quick", KEY, 0))) {
            int open = 0;
            while (status(send(request)) == 200) {
                open++;
            }
            assertThat(open).isBetween(4, 200);
            for (Socket socket : sockets) {
                socket.close();
            }
            await().until(() -> status(send(request)) == 200);
        }
        client.post("/quick", "{}").expect(200);
    }

    @Test
    void aHandlerThatReadsByItselfIsHeldToTheLimitToo() throws IOException {
        start();
        assertThat(status(send(post("/own", KEY, 9_000_000) + " ".repeat((4 << 20) + 1))))
                .isEqualTo(413);
    }

    @Test
    void aFewPipelinedRequestsAreServedAndTooManyHeadersRefused() throws IOException {
        start();
        Socket piped = send(post("/quick", KEY, 0).repeat(5) + post("/quick", KEY + "Connection: close\r\n", 0));
        assertThat(new String(piped.getInputStream().readAllBytes(), UTF_8).split("HTTP/1.1 200", -1))
                .hasSize(7);
        assertThat(status(send(post("/open", "a: b\r\n".repeat(300), 0)))).isEqualTo(400);
    }

    @Test
    void punctuationWeighsOnlyOutsideOfText() {
        String commas = ",".repeat(1000);
        assertThat(weight("[\"\\\"%s\"]".formatted(commas))).isLessThan(5_000);
        assertThat(weight("[\"\\\\\"%s]".formatted(commas))).isGreaterThan(64_000);
        assertThat(weight("[/*\"*/%s]".formatted(commas))).isGreaterThan(64_000);
    }

    private static long weight(String json) {
        return JsonWeight.of(Unpooled.copiedBuffer(json, UTF_8));
    }

    private static String post(String path, String headers, int length) {
        return "POST %s HTTP/1.1\r\nHost: a\r\n%sContent-Length: %d\r\n\r\n".formatted(path, headers, length);
    }

    private Socket send(String text) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        synchronized (sockets) {
            sockets.add(socket);
        }
        socket.setSoTimeout(60_000);
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }

    private static int status(Socket socket) throws IOException {
        return Integer.parseInt(new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
    }
}
