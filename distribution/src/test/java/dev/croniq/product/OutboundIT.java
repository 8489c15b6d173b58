package dev.croniq.product;

import static dev.croniq.product.Certificates.Kind.GOOD;
import static dev.croniq.product.Program.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.notify.mail.MailNotifier;
import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.cli.RestClient;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.Position;
import dev.croniq.product.Certificates.Kind;
import dev.croniq.runner.Producer;
import dev.croniq.runner.Runner;
import dev.croniq.runner.net.Trust;
import dev.croniq.runner.net.Url;
import dev.croniq.runner.net.WebCaller;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each client of ours, against good and bad certificates, proxies, and host names with an underscore. */
class OutboundIT extends WithProduct {
    private static Certificates certificates;
    private final Peers peers = new Peers();

    @BeforeAll
    static void issue(@TempDir Path folder) throws Exception {
        certificates = Certificates.create(folder);
    }

    /** The product's processes know these names and look up no others. */
    @BeforeEach
    void keepLookUpsOnThisMachine() {
        Path hosts = product.write("hosts", "127.0.0.1 localhost my_app\n");
        product.env(
                        "CRONIQ_JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1 -Dvertx.disableDnsResolver=true -Djdk.net.hosts.file=" + hosts)
                .env("CRONIQ_CA_FILE", certificates.authority().toString());
    }

    @AfterEach
    void stopPeers() {
        peers.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void mailGivesItsPasswordOnlyToTheServerThatItNamed(boolean implicit) {
        String url = (implicit ? "smtps" : "smtp") + "://me:hunter2@localhost:%d?tls=required";
        for (Kind kind : Kind.BAD) {
            int port = peers.mail(certificates.of(kind), implicit);
            assertThatThrownBy(() -> mail(url.formatted(port))).hasMessageContaining(kind.complaint);
        }
        assertThat(peers.heard).allMatch(line -> line.matches("clear (EHLO .*|STARTTLS|QUIT)"));

        mail(url.formatted(peers.mail(certificates.of(GOOD), implicit)));
        assertThat(peers.heard)
                .containsSubsequence(
                        "secure AUTH PLAIN AG1lAGh1bnRlcjI=",
                        "secure MAIL FROM:<a@example.com>",
                        "secure From: =?UTF-8?B?TcO8bGxlciBHbWJI?= <a@example.com>");
    }

    @Test
    void mailIsPlainOnlyWhereItsUrlAllowsThat() {
        String url = "smtp://localhost:" + peers.mail(null, false);
        assertThatThrownBy(() -> mail(url + "?tls=required")).hasMessageContaining("it offers no STARTTLS");
        int wrong = peers.mail(certificates.of(Kind.WRONG_NAME), false);
        assertThatThrownBy(() -> mail("smtp://localhost:%d?tls=opportunistic".formatted(wrong)))
                .hasMessageContaining(Kind.WRONG_NAME.complaint);
        assertThat(peers.heard).noneMatch(line -> line.endsWith("DATA"));

        mail(url);
        mail(url + "?tls=opportunistic");
        assertThat(peers.heard).filteredOn("clear DATA"::equals).hasSize(2);
    }

    @Test
    void aBadCertificateIsBlamedOnWhoeverShowedIt() {
        for (Kind kind : Kind.BAD) {
            int site = peers.site(certificates.of(kind));
            for (String scheme : List.of("http", "https")) {
                assertThatThrownBy(() -> call(scheme + "://behind.test:" + site, kind))
                        .hasMessageContainingAll("the proxy is not trusted", kind.complaint);
            }
            assertThatThrownBy(() -> call("https://behind.test:" + site, GOOD))
                    .hasMessageContaining(kind.complaint)
                    .hasMessageNotContaining("the proxy is not trusted");
        }
    }

    @Test
    void noClientOfTheServerSendsItsKeyPastABadCertificate() throws IOException {
        Trust trust =
                Trust.from(Map.of("SSL_CERT_FILE", certificates.authority().toString()));
        for (Kind kind : Kind.BAD) {
            String url = "https://localhost:" + peers.site(certificates.of(kind));
            for (String method : List.of("GET", "POST", "PATCH")) {
                assertThatThrownBy(() -> new RestClient(url, Product.API_KEY, trust)
                                .send(method, "/v1/jobs", method.equals("GET") ? null : Map.of()))
                        .hasMessageContaining(kind.complaint);
            }
            for (boolean bridge : List.of(false, true)) {
                try (Producer producer = producer(url, bridge)) {
                    assertThatThrownBy(() -> producer.trigger("a:b")).hasMessageContaining(kind.complaint);
                }
            }
            if (kind != Kind.EXPIRED) {
                product.env("CRONIQ_URL", url);
                Program mcp = product.start("mcp");
                mcp.process()
                        .getOutputStream()
                        .write("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n".getBytes(StandardCharsets.UTF_8));
                List<Program> commands =
                        List.of(mcp, product.start("status"), product.start("runner", "enroll", "--host", "a"));
                commands.forEach(command -> assertThat(command.finish().err()).contains(kind.complaint));
                Program overHttp = product.start("runner", "--id", "http");
                product.start("runner", "--id", "bridge", "--bridge")
                        .awaitOutput(kind.complaint)
                        .kill();
                overHttp.awaitOutput(kind.complaint).kill();
            }
        }
        assertThat(peers.heard).isEmpty();
    }

    @Test
    @Tag("long")
    void onePrivateAuthorityServesEveryClientOfTheServer() throws Exception {
        String url = "https://localhost:" + product.port;
        product.write("Croniqfile", "job a:b { disabled }\nalerts { channel hook { webhook https://behind.test/ } }");
        product.env("HTTPS_PROXY", "https://localhost:" + peers.proxy(certificates.of(Kind.WRONG_NAME), "me:pw"));
        Program server = product.server(
                "--tls-cert",
                certificates.of(GOOD).getCertPath(),
                "--tls-key",
                certificates.of(GOOD).getKeyPath());
        for (boolean bridge : List.of(false, true)) {
            try (Producer producer = producer(url, bridge);
                    Runner runner = Runner.builder()
                            .server(url)
                            .apiKey(Product.API_KEY)
                            .caFile(certificates.authority())
                            .bridge(bridge)
                            .build()) {
                runner.register("a:b", job -> {}).start();
                assertThat(producer.await(producer.trigger("a:b").executionId(), Duration.ofSeconds(90))
                                .state())
                        .hasToString("completed");
            }
        }
        product.env("CRONIQ_URL", url)
                .env("CRONIQ_CA_FILE", "")
                .env("SSL_CERT_FILE", certificates.authority().toString());
        assertThat(product.run("runner", "enroll", "--host", "web1").ok())
                .contains("Environment=CRONIQ_CA_FILE=/etc/croniq/ca.pem", "-----BEGIN CERTIFICATE-----");

        assertThat(product.run("alerts", "test", "hook").err()).contains("the proxy is not trusted");
        assertThat(server.err()).doesNotContain("io.netty");
        product.env("CRONIQ_CA_FILE", "nothing.pem");
        for (Program program : List.of(product.start("status"), product.start("runner"), product.start("server"))) {
            assertThat(program.finish().err())
                    .isEqualTo("error: CRONIQ_CA_FILE names nothing.pem, which does not exist\n");
        }
    }

    @Test
    @Tag("long")
    void httpJobsAndWebhooksCheckCertificatesUseProxiesAndKeepTheirUrlsSecret() {
        int plain = peers.site(null);
        int secure = peers.site(certificates.of(GOOD));
        Map<String, String> urls = new LinkedHashMap<>();
        Map<String, String> outcomes = new LinkedHashMap<>();
        urls.put("direct", "https://localhost:%d/direct".formatted(secure));
        urls.put("compose", "http://my_app:%d/compose".formatted(plain));
        urls.put("tunnel", "https://behind.test:%d/tunnel".formatted(secure));
        urls.put("relay", "http://be_hind.test/relay");
        urls.keySet().forEach(name -> outcomes.put(name, null));
        urls.put("secret", "{env.U}");
        outcomes.put("secret", "no /***/***?token=*** for ***");
        urls.put("underscore", "https://my_app:%d/".formatted(secure));
        outcomes.put("underscore", "use one with no underscore");
        for (Kind kind : Kind.BAD) {
            int port = peers.site(certificates.of(kind));
            for (String host : List.of("localhost", "behind.test")) {
                String name = "bad" + urls.size();
                urls.put(name, "https://%s:%d/".formatted(host, port));
                outcomes.put(name, kind.complaint);
            }
        }
        var jobs = new StringBuilder();
        var channels = new StringBuilder();
        urls.forEach((name, url) -> {
            jobs.append("job a:%s { disabled; runner http { url %s; method PATCH } }\n".formatted(name, url));
            channels.append("channel %s { webhook %s; timeout 60s; default_rule off }\n".formatted(name, url));
        });
        product.write("Croniqfile", jobs + "alerts {\n" + channels + "}");
        product.env("U", "http://localhost:%d/missing/T0AB?token=s3%%2Fcret".formatted(plain))
                .env("HTTP_PROXY", "http://me:p%40ss@localhost:" + peers.proxy(null, "me:p@ss"))
                .env("https_proxy", "https://me:p%40ss@localhost:" + peers.proxy(certificates.of(GOOD), "me:p@ss"))
                .env("NO_PROXY", "other.test, my_app")
                .env("CRONIQ_URL", "http://my_app:" + product.port)
                .env("CRONIQ_APP_URL", "http://my_app:" + product.port)
                .env("CRONIQ_ALLOW_INSECURE_HTTP", "1");
        product.server();
        product.runner("--bridge");
        RestClient api = product.api();

        outcomes.forEach((name, complaint) -> {
            String id = api.post("/v1/trigger", Map.of("job_key", "a:" + name))
                    .get("execution_id")
                    .asText();
            JsonNode run =
                    patiently().until(() -> api.get("/v1/executions/" + id), found -> found.hasNonNull("completed_at"));
            JsonNode alert = api.post("/v1/alerts/channels/%s/test".formatted(name), null);
            if (complaint == null) {
                assertThat(run.get("state").asText()).as("%s", run).isEqualTo("completed");
                assertThat(alert.hasNonNull("error")).as("%s", alert).isFalse();
            } else {
                assertThat(run + " " + api.get("/v1/executions/" + id + "/logs"))
                        .contains(complaint);
                assertThat(alert.path("error").asText()).contains(complaint);
            }
        });
        for (String method : List.of("PATCH", "POST")) {
            assertThat(peers.heard)
                    .contains(
                            "site %s localhost:%d/direct".formatted(method, secure),
                            "site %s my_app:%d/compose".formatted(method, plain),
                            "site %s behind.test:%d/tunnel".formatted(method, secure),
                            "proxy %s http://be_hind.test/relay".formatted(method));
        }
        assertThat(peers.heard).filteredOn(line -> line.startsWith("site")).hasSize(8);

        api.post("/v1/jobs", Map.of("job_key", "b:c", "command", Map.of("kind", "http", "url", urls.get("compose"))));
        api.post("/v1/users", Map.of("username", "eve", "password", "a long password", "role", "viewer"));
        assertThat(product.run("users", "update", "eve", "--role", "operator").ok())
                .contains("operator");
    }

    private static Producer producer(String url, boolean bridge) {
        return Producer.builder()
                .server(url)
                .apiKey(Product.API_KEY)
                .caFile(certificates.authority())
                .bridge(bridge)
                .build();
    }

    private void call(String url, Kind ofProxy) {
        String proxy = "https://me:pw@localhost:" + peers.proxy(certificates.of(ofProxy), "me:pw");
        new WebCaller(Map.of(
                        "HTTP_PROXY",
                        proxy,
                        "HTTPS_PROXY",
                        proxy,
                        "CRONIQ_CA_FILE",
                        certificates.authority().toString()))
                .call(peers.vertx, Url.web(url).orElseThrow(), new RequestOptions(), null, WebCaller.Wait.STATUS)
                .join();
    }

    private void mail(String url) {
        var environment = Map.of(
                "CRONIQ_SMTP_URL",
                url,
                "CRONIQ_SMTP_FROM",
                "Müller GmbH <a@example.com>",
                "CRONIQ_CA_FILE",
                certificates.authority().toString());
        var offers = Map.of("vertx", peers.vertx, "environment", environment, "blocks", List.of());
        var context = (PluginContext) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {PluginContext.class},
                (proxy, method, arguments) -> offers.get(method.getName()));
        var here = new Position("Croniqfile", 1, 1);
        var to = new Directive("email", here, List.of(new Directive.Value("ops@example.com", here, false)), null);
        Alert alert =
                Alert.of(UUID.randomUUID(), "r", Alert.Kind.JOB_FAILED, "job:a:b", "failed", "exit 1", Instant.EPOCH);
        new MailNotifier()
                .send(alert, new Channel("ops", to, List.of()), context)
                .await();
    }
}
