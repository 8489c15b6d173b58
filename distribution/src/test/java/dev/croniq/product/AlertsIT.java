package dev.croniq.product;

import static dev.croniq.product.Program.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.cli.RestClient;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.subethamail.smtp.server.SMTPServer;
import org.subethamail.wiser.Wiser;

class AlertsIT {
    private static final String SECRET = "signing-s3cret";

    private record Post(String body, String signature) {}

    @TempDir
    Path folder;

    private final List<Post> posts = new CopyOnWriteArrayList<>();

    @Test
    void aDeadLettersAlertReachesEveryChannelThoughTheServerIsKilled() throws Exception {
        int mailPort = Product.freePort();
        int hookPort = Product.freePort();
        Wiser mail = Wiser.create(SMTPServer.port(mailPort).bindAddress(InetAddress.getLoopbackAddress()));
        HttpServer hooks = HttpServer.create();
        try (Product product = new Product(folder)) {
            product.env("SIGNING", SECRET)
                    .env("CRONIQ_ON_FAILURE_CMD", "echo $CRONIQ_JOB_KEY $CRONIQ_REASON >> hook.txt");
            product.write("Croniqfile", """
                    server { app_url https://cron.example.com }
                    smtp { host 127.0.0.1; port %s; security none; from croniq@example.com }
                    alerts {
                      channel mail { email ops@example.com root }
                      channel hook { webhook http://127.0.0.1:%s/in; sign hmac {env.SIGNING} }
                    }
                    job "shop:größe" { disabled; retry none { } }
                    """.formatted(mailPort, hookPort));
            Program server = product.server();
            RestClient api = product.api();
            String id = api.post("/v1/trigger", Map.of("job_key", "shop:größe"))
                    .get("execution_id")
                    .asText();
            api.post("/v1/work/poll", Map.of("runner_id", "r1"));
            api.post("/v1/work/" + id + "/events", List.of(Map.of("message", "disk is füll"), Map.of("message", ".")));
            api.post(
                    "/v1/work/ack",
                    Map.of("runner_id", "r1", "execution_id", id, "status", "failure", "error", "exit 1"));
            server.kill();

            // Only now does anything listen, so whatever arrives has come through the store.
            mail.start();
            hooks.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), hookPort), 0);
            hooks.createContext("/in", exchange -> {
                posts.add(new Post(
                        new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8),
                        exchange.getRequestHeaders().getFirst("X-Croniq-Signature")));
                exchange.sendResponseHeaders(204, -1);
                exchange.close();
            });
            hooks.start();
            server = product.server();
            patiently()
                    .until(() ->
                            api.get("/v1/alerts/deliveries?state=delivered").size() == 3);

            MimeMessage message = mail.getMessages().get(0).getMimeMessage();
            assertThat(message.getSubject()).isEqualTo("[Croniq] shop:größe failed");
            assertThat(message.getContent().toString().lines())
                    .containsSubsequence("exit 1", "disk is füll", ".", "https://cron.example.com/executions/" + id);
            assertThat(mail.getMessages())
                    .extracting(sent -> sent.getEnvelopeReceiver())
                    .containsExactly("ops@example.com", "root@localhost");
            assertThat(posts).singleElement().satisfies(post -> {
                assertThat(Json.read(post.body(), JsonNode.class)
                                .get("execution_id")
                                .asText())
                        .isEqualTo(id);
                assertThat(post.signature()).isEqualTo("sha256=" + hmac(post.body()));
            });
            assertThat(Files.readAllLines(folder.resolve("hook.txt"))).containsOnly("shop:größe dead_letter");

            assertThat(product.run("alerts", "test", "hook").ok()).contains("Delivered");
            assertThat(product.run("alerts", "deliveries", "--channel", "hook").ok())
                    .contains("A test alert", "shop:größe failed");
            assertThat(product.run("alerts", "snooze", "default", "--for", "2h").ok())
                    .contains("Snoozed");
            assertThat(api.get("/v1/alerts/mutes")).hasSize(1);

            assertThat(server.stop().err()).doesNotContain(SECRET);
            assertThat(Files.readString(folder.resolve(".data/croniq.db"), StandardCharsets.ISO_8859_1))
                    .doesNotContain(SECRET);
        } finally {
            mail.stop();
            hooks.stop(0);
        }
    }

    @Test
    void eachRecipientOfAMailIsFollowedByItself() throws IOException {
        try (Product product = new Product(folder);
                Peers peers = new Peers()) {
            product.env("HIDDEN", "nobody2@example.com");
            product.write("Croniqfile", """
                    smtp { host 127.0.0.1; port %s; security none; from croniq@example.com }
                    alerts { channel mail { email ops@example.com grey@example.com nobody@example.com {env.HIDDEN} } }
                    job a:b { disabled; retry none { } }
                    """.formatted(peers.mail(null, false)));
            product.server();
            RestClient api = product.api();
            String id = api.post("/v1/trigger", Map.of("job_key", "a:b"))
                    .get("execution_id")
                    .asText();
            api.post("/v1/work/poll", Map.of("runner_id", "r1"));
            api.post("/v1/work/ack", Map.of("runner_id", "r1", "execution_id", id, "status", "failure"));

            JsonNode delivery = patiently()
                    .until(() -> api.get("/v1/alerts/deliveries?state=failed"), all -> !all.isEmpty())
                    .get(0);
            assertThat(delivery.get("recipients").findValuesAsText("status"))
                    .containsExactly("delivered", "delivered", "failed", "failed");
            assertThat(delivery.toString()).doesNotContain("nobody2");
            assertThat(peers.heard)
                    .containsOnlyOnce("clear RCPT TO:<ops@example.com>", "clear RCPT TO:<nobody@example.com>");

            Program.Result again =
                    product.run("alerts", "resend", delivery.get("delivery_id").asText());
            assertThat(again.exit()).isOne();
            assertThat(again.out())
                    .contains("ops@example.com: delivered", "nobody@example.com: failed", "550 5.1.1 who?");
            assertThat(peers.heard).filteredOn("clear DATA"::equals).hasSize(2);
        }
    }

    @Test
    void mailWithNoServerStillLoadsAndAMissingPluginIsNamed() throws IOException {
        try (Product product = new Product(folder)) {
            product.write("Croniqfile", """
                    alerts { channel cron { email root }; rule some { when job_failed; job_key "a:*, x:*"; channels cron } }
                    job a:heard { disabled }
                    job b:unheard { disabled }""");
            Program.Result valid = product.run("validate");
            assertThat(valid.exit()).isZero();
            assertThat(valid.err())
                    .contains(
                            "channel 'cron' cannot deliver: no mail server is set up",
                            "nobody is told when these jobs fail: b:unheard\n",
                            "'x:*' matches no job");

            Files.delete(product.ownPlugins().resolve("croniq-notify-mail.jar"));
            assertThat(product.run("validate").err()).contains("needs the plugin notify-mail");
        }
    }

    private static String hmac(String body) throws Exception {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(SECRET.getBytes(StandardCharsets.UTF_8), "HmacSHA256"));
        return HexFormat.of().formatHex(mac.doFinal(body.getBytes(StandardCharsets.UTF_8)));
    }
}
