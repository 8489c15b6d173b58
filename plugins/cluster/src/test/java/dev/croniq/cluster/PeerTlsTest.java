package dev.croniq.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.Croniq;
import dev.croniq.OpenStore;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Triggers;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Documents;
import dev.croniq.plugin.store.Unreadable;
import dev.croniq.port.HttpSettings;
import dev.croniq.testing.Certificates;
import dev.croniq.testing.Client;
import dev.croniq.testing.ClusterFixture;
import io.vertx.core.Vertx;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What passes between nodes, as seen by a relay at the address that the leader advertises. */
class PeerTlsTest extends ClusterFixture {
    private static final Operation.None NONE = new Operation.None();

    private final Vertx vertx = Vertx.vertx();
    private final NetClient onward = vertx.createNetClient();
    private final List<String> overheard = new CopyOnWriteArrayList<>();
    private volatile int target;

    @AfterEach
    void stopRelay() {
        vertx.close().await();
    }

    @Test
    void damagedSecretsOfThePeersAreReplaced() {
        try (OpenStore open = node().openStore()) {
            Documents documents = open.store().documents();
            documents
                    .insert(new Document(new Document.Key("cluster", "secrets"), "X{"))
                    .await();

            PeerSecrets made = PeerSecrets.of(documents).await();

            assertThat(PeerSecrets.of(documents).await()).isEqualTo(made);
            assertThat(open.unreadable()).extracting(Unreadable::place).containsExactly("documents cluster secrets");
        }
    }

    @Test
    void embeddedCopiesAndPlainServersAreNotOverheard() throws Exception {
        target = freePort();
        start(Croniq.builder()
                .database(database)
                .environment(ENVIRONMENT)
                .peerListen("127.0.0.1:" + target)
                .advertise("http://" + relay(new NetServerOptions()))
                .croniqfile(file("Croniqfile", "overheard:job")));
        Croniq standby = start(node());

        standby.operations()
                .triggers()
                .trigger(Caller.SYSTEM, Triggers.One.of("overheard:job"))
                .await();
        assertThat(admin(standby).get("/v1/jobs").expect(200).text()).contains("overheard:job");
        assertThat(String.join("", overheard))
                .hasSizeGreaterThan(1000)
                .doesNotContain("overheard:job", KEY, PeerSecrets.HEADER, "HTTP/1.1");
    }

    @Test
    void nothingIsSentToANodeWithAnotherCertificate() throws Exception {
        Croniq impostor = start(node().database(database + "other"));
        target = impostor.url().getPort();
        start(node().advertise("http://" + relay(new NetServerOptions())));
        Croniq standby = start(node());

        assertThat(admin(standby).get("/v1/jobs").expect(503).get("message"))
                .contains("nothing was sent", "does not show the certificate");
        assertThatThrownBy(() ->
                        standby.operations().jobs().states(Caller.SYSTEM, NONE).await())
                .hasMessageContaining("does not show the certificate");
    }

    @Test
    void anHttpsProxyBeforeTheLeaderNeedsAKnownIssuerAndTheRightName() throws Exception {
        HttpSettings.Tls tls = Certificates.selfSigned(folder, "ip:127.0.0.1");
        String proxy = relay(new NetServerOptions()
                .setSsl(true)
                .setKeyCertOptions(new PemKeyCertOptions()
                        .setCertPath(tls.certificate().toString())
                        .setKeyPath(tls.key().toString())));
        Map<String, String> trusting = with("CRONIQ_CA_FILE", tls.certificate().toString());
        Croniq leader = start(node().advertise("https://" + proxy));
        target = leader.url().getPort();

        try (Croniq wary = node().start()) {
            assertThat(admin(wary).get("/ready").expect(503).get("message"))
                    .contains("unknown issuer", "CRONIQ_CA_FILE");
            assertThat(overheard).isEmpty();
        }
        try (Croniq standby = node().environment(trusting).start()) {
            awaitRole(standby, "standby");
        }
        leader.close();
        overheard.clear();

        target = start(node().advertise("https://" + proxy.replace("127.0.0.1", "localhost")))
                .url()
                .getPort();
        assertThat(admin(start(node().environment(trusting)))
                        .get("/ready")
                        .expect(503)
                        .get("message"))
                .contains("another host name");
        assertThat(overheard).isEmpty();
    }

    @Test
    void aPlainProxyIsUsedOnlyIfTheOperatorSaysSo() {
        Croniq leader = start(node().environment(with("CRONIQ_ADVERTISE_PROXY", "1"))
                .advertise("http://" + relay(new NetServerOptions())));
        target = leader.url().getPort();
        awaitRole(start(node()), "standby");
        assertThat(String.join("", overheard)).contains("HTTP/1.1 200");
    }

    @Test
    void aStandbyPassesOnWhatStrangersSendAndBridgesByTicket() throws Exception {
        start(node().croniqfile(Files.writeString(folder.resolve("Croniqfile"), "job a:b { every 1 hour; external }")));
        Croniq standby = start(node());
        Client stranger = Client.at(standby.url().getPort());
        String ping = URI.create(
                        admin(standby).get("/v1/jobs/a:b/ping-url").expect(200).get("path"))
                .getPath();

        stranger.post(ping, "x".repeat(5 << 20)).expect(200);
        stranger.post("/v1/auth/login", " ".repeat(70_000)).expect(413);
        stranger.key("croniq_wrong").post("/v1/trigger", "{}").expect(401);
        assertThat(IntStream.range(0, 150)
                        .mapToObj(i -> stranger.start("POST", "/v1/auth/logout", "{'refresh_token': 'a'}"))
                        .toList())
                .allSatisfy(reply -> reply.join().expect(204));

        CompletableFuture<String> reply = new CompletableFuture<>();
        String ticket = admin(standby).post("/v1/auth/ticket", "").get("ticket");
        WebSocketClient sockets = vertx.createWebSocketClient();
        sockets.connect(standby.url().getPort(), "127.0.0.1", "/eventbus/websocket?ticket=" + ticket)
                .await()
                .binaryMessageHandler(message -> reply.complete(message.toString()))
                .writeTextMessage("{\"type\":\"send\",\"address\":\"croniq.jobs.list\",\"replyAddress\":\"r\"}");
        assertThat(reply.get()).contains("a:b");
        assertThatThrownBy(() -> sockets.connect(
                                standby.url().getPort(), "127.0.0.1", "/eventbus/websocket?ticket=" + ticket)
                        .await())
                .hasMessageContaining("401");
    }

    private static Map<String, String> with(String name, String value) {
        Map<String, String> environment = new HashMap<>(ENVIRONMENT);
        environment.put(name, value);
        return environment;
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private String relay(NetServerOptions options) {
        return "127.0.0.1:"
                + vertx.createNetServer(options)
                        .exceptionHandler(refusedHandshake -> {})
                        .connectHandler(client -> {
                            client.pause();
                            onward.connect(target, "127.0.0.1").onSuccess(node -> {
                                pass(node, client);
                                pass(client, node);
                            });
                        })
                        .listen(0, "127.0.0.1")
                        .await()
                        .actualPort();
    }

    private void pass(NetSocket from, NetSocket to) {
        from.handler(bytes -> {
                    overheard.add(bytes.toString(ISO_8859_1));
                    to.write(bytes);
                })
                .exceptionHandler(broken -> to.close())
                .closeHandler(closed -> to.close())
                .resume();
    }
}
