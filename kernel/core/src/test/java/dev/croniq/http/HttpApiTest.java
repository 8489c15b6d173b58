package dev.croniq.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.croniq.feature.Authenticator;
import dev.croniq.plugin.Environment;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Patch;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.StoreException;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Credential;
import dev.croniq.plugin.operations.EventSink;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Role;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.port.HttpSettings;
import dev.croniq.port.ListenAddress;
import dev.croniq.testing.Client;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HttpApiTest {
    record Item(String name, @Nullable Integer size) {}

    record Thing(
            String key,
            @Nullable Integer count,
            @Nullable Boolean dryRun,
            @Nullable List<Role> roles,
            @Nullable List<Item> items,
            @Nullable Map<String, String> labels,
            @Nullable Map<String, Object> extra,
            @Nullable Instant at,
            @Nullable Duration timeout,
            @Nullable UUID id,
            @Nullable Patch<String> note) {}

    private final Vertx vertx = Vertx.vertx();
    private final List<Future<Void>> polls = new CopyOnWriteArrayList<>();
    private final List<EventSink> sinks = new CopyOnWriteArrayList<>();
    private Client anonymous;
    private Client client;
    private int port;

    private HttpApi api(HttpSettings settings) {
        Authenticator anyKey = new Authenticator() {
            @Override
            public Future<Credential> authenticate(String authorization) {
                Caller reader = new Caller(Caller.Type.APIKEY, "r", "r", Set.of(), List.of(), List.of());
                Credential credential = Credential.permanent(authorization.endsWith("admin") ? Caller.SYSTEM : reader);
                return authorization.contains("slow")
                        ? vertx.timer(20).map(credential)
                        : Future.succeededFuture(credential);
            }

            @Override
            public Future<Credential> redeem(String ticket) {
                return authenticate(ticket);
            }
        };
        return new HttpApi(vertx, anyKey, settings);
    }

    @BeforeAll
    void start() {
        HttpApi api = api(HttpSettings.of(
                ListenAddress.parse("127.0.0.1:0"),
                null,
                new Environment(Map.of("CRONIQ_APP_URL", "https://app.test:443/x"))));
        Operation<Thing, Thing> echo = (caller, thing) -> Future.succeededFuture(thing);
        api.get("/v1/things/{key}", Thing.class, echo);
        api.get("/v1/things/count", Operation.None.class, (caller, none) -> Future.succeededFuture(7))
                .open();
        api.post("/v1/things", 201, Thing.class, echo).scope(Scope.JOBS_WRITE);
        api.put("/v1/things/{key}", Thing.class, echo);
        api.post("/v1/things/{key}/items", Thing.class, echo).arrayBody("items");
        api.delete("/v1/things/{key}", Thing.class, (caller, thing) -> switch (thing.key()) {
            case "bug" -> throw new IllegalStateException("a secret detail");
            case "store" -> Future.failedFuture(new StoreException(new IOException("disk full")));
            case "busy" -> Future.failedFuture(new OperationException(429, "busy", "busy"));
            default -> Future.<Void>succeededFuture();
        });
        api.waiting(HttpMethod.GET, "/v1/poll", Operation.None.class, (caller, none, abandoned) -> {
            polls.add(abandoned);
            return abandoned;
        });
        api.stream("/v1/stream", Operation.None.class, (caller, none, events) -> {
            caller.require(Scope.ADMIN);
            sinks.add(events);
            return events.send("hello", List.of(1)).compose(sent -> events.closed());
        });
        api.raw(
                        HttpMethod.POST,
                        "/raw",
                        (context, credential) -> api.body(context).onSuccess(context::end))
                .ticket();
        api.raw(HttpMethod.GET, "/*", (context, credential) -> context.end("page"))
                .open();
        port = api.listen().await().actualPort();
        anonymous = Client.at(port);
        client = anonymous.key("admin");
    }

    @AfterAll
    void stop() {
        vertx.close().await();
    }

    static Stream<Arguments> badBodies() {
        return Stream.of(
                        "{}|key",
                        "{'key':null}|key",
                        "{'key':5}|key",
                        "{'key':true}|key",
                        "{'key':['a']}|key",
                        "{'key':'a\\u0000'}|key",
                        "{'key':'\\ud800a'}|key",
                        "{'key':'a','key':'b'}|key",
                        "{'key':'a','count':1.5}|count",
                        "{'key':'a','count':'1'}|count",
                        "{'key':'a','count':''}|count",
                        "{'key':'a','count':99999999999}|count",
                        "{'key':'a','count':" + "9".repeat(5000) + "}|count",
                        "{'key':'a','dry_run':1}|dry_run",
                        "{'key':'a','roles':['nope']}|roles[0]",
                        "{'key':'a','roles':[0]}|roles[0]",
                        "{'key':'a','roles':'admin'}|roles",
                        "{'key':'a','items':[null]}|items[0]",
                        "{'key':'a','items':[{'name':'x'},{}]}|items[1].name",
                        "{'key':'a','labels':{'x':null}}|labels.x",
                        "{'key':'a','labels':{'x':1}}|labels.x",
                        "{'key':'a','labels':{'\\u0000':'x'}}|labels.?",
                        "{'key':'a','extra':{'x':1e999}}|extra.x",
                        "{'key':'a','extra':{'x':['\\udc00']}}|extra.x[0]",
                        "{'key':'a','extra':{'x':" + "[".repeat(5000) + "}}|extra.x[0]",
                        "{'key':'a','at':'+100000-01-01T00:00:00Z'}|at",
                        "{'key':'a','at':5}|at",
                        "{'key':'a','timeout':'soon'}|timeout",
                        "{'key':'a','id':''}|id",
                        "{'key':'a','note':5}|note",
                        "{'key':'a|key",
                        "{'key':'a'} {}|",
                        "null|",
                        "[]|",
                        "  |",
                        "key=a|")
                .map(line -> Arguments.of((Object[]) line.split("\\|", -1)));
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource("badBodies")
    void badInputGets400AndNamesTheField(String body, String field) {
        assertThat(client.post("/v1/things", body).expect(400).get("field")).startsWith(field);
    }

    @Test
    void bodiesBesidePathParametersAreCheckedAlike() {
        for (String body : List.of("{'count':1.5}", "{'count':'1'}", "{'count':99999999999}", "{'count':1e999}")) {
            assertThat(client.send("PUT", "/v1/things/a", body).expect(400).get("field"))
                    .isEqualTo("count");
        }
        client.send("PUT", "/v1/things/a", "[]").expect(400);
        client.send("PUT", "/v1/things/a", "null").expect(400);
        client.post("/v1/things/a/items", "{'name':'x'}").expect(400);
    }

    @Test
    void pathAndQueryFillTheRecord() {
        var thing = client.get("/v1/things/caf%C3%A9%20a%2Fb+c?key=x&count=3&dry_run&roles=admin,viewer&at=")
                .expect(200);
        assertThat(thing.get("key")).isEqualTo("café a/b+c");
        assertThat(thing.get("count")).isEqualTo("3");
        assertThat(thing.get("dry_run")).isEqualTo("true");
        assertThat(thing.json().get("roles")).hasSize(2);
        assertThat(client.get("/v1/things/a%00").expect(400).get("field")).isEqualTo("key");
        assertThat(client.get("/v1/things/a?count=x").expect(400).get("field")).isEqualTo("count");
        assertThat(client.get("/v1/things/a?other=1").expect(400).get("field")).isEqualTo("other");
        assertThat(client.post("/v1/things/a/items?count=3", "[]").expect(400).get("field"))
                .isEqualTo("count");
        assertThat(client.post("/v1/things/a/items", "[{'name':'😀'}]")
                        .expect(200)
                        .text())
                .contains("\"items\":[{");
    }

    @Test
    void anAbsentFieldDiffersFromNull() {
        assertThat(client.send("PUT", "/v1/things/a", "").text()).doesNotContain("note");
        assertThat(client.send("PUT", "/v1/things/a", "{'note':null}").text()).contains("\"note\":null");
        assertThat(client.post("/v1/things", "{'key':'a','note':'x'}")
                        .expect(201)
                        .get("note"))
                .isEqualTo("x");
    }

    @Test
    void everyRefusalIsJson() throws IOException {
        assertThat(anonymous.get("/v1/things/count").text()).isEqualTo("7");
        assertThat(anonymous.get("/jobs").text()).isEqualTo("page");
        assertThat(anonymous.get("/v1/things/a").expect(401).get("error")).isEqualTo("unauthorized");
        assertThat(anonymous.key("reader").post("/v1/things", "{").expect(403).get("error"))
                .isEqualTo("forbidden");
        assertThat(client.get("/v1/nothing").expect(404).get("error")).isEqualTo("not_found");
        assertThat(client.post("/v1/things/a", "").expect(405).header("Allow")).isEqualTo("GET, PUT, DELETE");
        assertThat(client.post("/v1/things", " ".repeat(5 << 20)).expect(413).get("error"))
                .isEqualTo("too_large");
        assertThat(client.delete("/v1/things/bug").expect(500).get("message")).doesNotContain("secret");
        assertThat(client.delete("/v1/things/store").expect(503).get("error")).isEqualTo("unavailable");
        assertThat(client.delete("/v1/things/busy").expect(429).header("Retry-After"))
                .isEqualTo("1");
        client.delete("/v1/things/a").expect(204);
        for (String path : List.of("/v1/things/%zz", "/v1/things/a?count=%", "/v1/" + "x".repeat(17_000))) {
            try (Socket socket = open(path)) {
                assertThat(new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                        .contains(" 400 ", "{\"error\":\"bad_request\"");
            }
        }
    }

    @Test
    void aRawHandlerGetsItsBodyAfterASlowCheck() {
        String body = "x".repeat(300_000);
        assertThat(anonymous.post("/raw?ticket=slow", body).text()).isEqualTo(body);
        assertThat(anonymous.key("slow admin").post("/v1/things", "{'key':'a'}").status())
                .isEqualTo(201);
        anonymous.get("/v1/things/a?ticket=admin").expect(401);
    }

    @Test
    void waitingOperationsLearnThatTheClientLeft() throws IOException {
        try (Socket poll = open("/v1/poll")) {
            await().until(() -> polls.size() == 1);
            assertThat(poll.getInputStream().available()).isZero();
        }
        await().until(() -> polls.get(0).succeeded());
        try (Stream<String> lines = client.lines("/v1/stream")) {
            assertThat(lines.limit(2).toList()).containsExactly("event: hello", "data: [1]");
        }
        await().until(() -> sinks.get(0).closed().succeeded());
        anonymous.key("reader").get("/v1/stream").expect(403);
    }

    @Test
    void onlyTheAppUrlIsAllowedAcrossOrigins() {
        String allow = "Access-Control-Allow-Origin";
        Client app = anonymous.with("Origin", "https://app.test");
        assertThat(app.with("Access-Control-Request-Method", "POST")
                        .send("OPTIONS", "/v1/things", "")
                        .header(allow))
                .isEqualTo("https://app.test");
        var other =
                client.with("Origin", "https://other.test").get("/v1/things/a").expect(200);
        assertThat(other.header(allow)).isEmpty();
        assertThat(other.header("X-Content-Type-Options")).isEqualTo("nosniff");
    }

    @Test
    void aRouteAnswersBelowTheAppUrlsPathToo() {
        assertThat(client.get("/x/v1/things/a%2Fb").expect(200).get("key")).isEqualTo("a/b");
        assertThat(client.get("/xy/v1/things/a").text()).isEqualTo("page");
        client.send("DELETE", "/x/v1/things/%2e%2e", "").expect(400);
    }

    @Test
    void anAppUrlWithAPathThatCannotWorkIsASetupFault() {
        for (String path : List.of("/v1", "/ping/cron", "/a//b", "/a/../b", "/a;b", "/a%20b")) {
            Environment environment = new Environment(Map.of("CRONIQ_APP_URL", "https://app.test" + path));
            assertThatThrownBy(() -> HttpSettings.of(ListenAddress.parse("127.0.0.1:0"), null, environment))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContainingAll(path, "app_url");
        }
    }

    @Test
    void aBusyPortOrAMissingCertificateIsASetupFault() throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int busy = taken.getLocalPort();
            assertThatThrownBy(() ->
                            api(HttpSettings.plain("127.0.0.1", busy)).listen().await())
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("127.0.0.1:" + busy);
        }
        var tls = new HttpSettings.Tls(Path.of("none.pem"), Path.of("none.key"));
        assertThatThrownBy(
                        () -> api(HttpSettings.of(ListenAddress.parse("127.0.0.1:0"), tls, new Environment(Map.of())))
                                .listen()
                                .await())
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("none.pem");
    }

    private Socket open(String path) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        String request = "GET %s HTTP/1.1\r\nHost: x\r\nConnection: close\r\nAuthorization: ApiKey admin\r\n\r\n";
        socket.getOutputStream().write(request.replace("%s", path).getBytes(StandardCharsets.UTF_8));
        return socket;
    }
}
