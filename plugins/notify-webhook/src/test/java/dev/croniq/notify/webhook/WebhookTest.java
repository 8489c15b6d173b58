package dev.croniq.notify.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.alert.DeliveryException;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.Position;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerResponse;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookTest {
    private static final Position HERE = new Position("Croniqfile", 1, 1);
    private static final String HOSTILE = "<!channel> @everyone ``` [x](http://x) & é😀\u0001".repeat(400);
    private static final Alert ALERT = Alert.of(
                    UUID.randomUUID(), "r", Alert.Kind.JOB_FAILED, "job:" + HOSTILE, HOSTILE, HOSTILE, Instant.EPOCH)
            .withOutput(List.of(HOSTILE, "the last line"))
            .withLink("https://cron.example.com/executions/1");

    private final Vertx vertx = Vertx.vertx();
    private volatile Consumer<HttpServerResponse> answer = HttpServerResponse::end;
    private volatile String body;
    private volatile String uri;
    private volatile MultiMap headers;
    private int port;

    @BeforeEach
    void listen() {
        port = vertx.createHttpServer()
                .requestHandler(request -> request.body().onSuccess(bytes -> {
                    body = bytes.toString();
                    uri = request.uri();
                    headers = request.headers();
                    answer.accept(request.response());
                }))
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
    }

    @AfterEach
    void close() {
        vertx.close().await();
    }

    private static Directive directive(String line) {
        List<String> words = List.of(line.split(" "));
        return new Directive(
                words.get(0),
                HERE,
                words.stream()
                        .skip(1)
                        .map(word -> new Directive.Value(word, HERE, true))
                        .toList(),
                null);
    }

    private JsonNode send(Alert alert, String... options) {
        var channel = new Channel(
                "ops",
                directive("webhook http://127.0.0.1:%s/hooks/t0psecret?a=b%%20c".formatted(port)),
                Stream.of(options).map(WebhookTest::directive).toList());
        var context = (PluginContext) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {PluginContext.class},
                (proxy, method, arguments) -> Map.of("vertx", vertx, "environment", Map.of(), "version", "1.0")
                        .get(method.getName()));
        new WebhookNotifier().send(alert, channel, context).await();
        return Json.read(body, JsonNode.class);
    }

    private static int bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }

    @Test
    void slackGetsEscapedSectionsWithinItsLimit() {
        JsonNode message = send(ALERT, "format slack");

        assertThat(body).doesNotContain("<!channel>").contains("&lt;!channel&gt;", "the last line");
        assertThat(message.get("blocks")).hasSize(4).allSatisfy(block -> {
            assertThat(block.at("/text/text").asText().length()).isBetween(1, 3000);
            assertThat(block.at("/text/verbatim").asBoolean()).isTrue();
        });
        assertThat(uri).isEqualTo("/hooks/t0psecret?a=b%20c");
    }

    @Test
    void discordMentionsNobodyAndNoTextLeavesItsCodeBlock() {
        JsonNode message = send(ALERT, "format discord");

        assertThat(message.get("allowed_mentions").toString()).isEqualTo("{\"parse\":[]}");
        assertThat(message.at("/embeds/0/title").asText()).hasSizeBetween(1, 256);
        String description = message.at("/embeds/0/description").asText();
        assertThat(description).hasSizeLessThan(4097).contains("the last line", ALERT.link());
        assertThat(description.split("```", -1)).hasSize(5);
    }

    @Test
    void teamsGetsACardWithoutMarkdownWithinItsLimit() {
        String controls = "\u0001".repeat(9000);
        JsonNode card = send(
                        ALERT.withTitle(controls).withCause(controls).withOutput(List.of(controls)), "format teams")
                .at("/attachments/0");

        assertThat(bytes(body)).isLessThan(28_000);
        assertThat(card.get("contentType").asText()).isEqualTo("application/vnd.microsoft.card.adaptive");
        assertThat(card.at("/content/body"))
                .hasSize(3)
                .allMatch(block -> block.at("/inlines/0/type").asText().equals("TextRun"));
    }

    @Test
    void pagerDutyResolvesTheIncidentThatItOpened() {
        JsonNode opened = send(ALERT, "format pagerduty", "routing_key K");
        JsonNode closed = send(ALERT.withKind(Alert.Kind.JOB_RECOVERED), "format pagerduty", "routing_key K");

        assertThat(opened.get("event_action").asText()).isEqualTo("trigger");
        assertThat(opened.at("/payload/summary").asText()).hasSizeBetween(1, 1024);
        assertThat(closed.get("event_action").asText()).isEqualTo("resolve");
        assertThat(closed.get("dedup_key").asText())
                .hasSizeBetween(1, 255)
                .isEqualTo(opened.get("dedup_key").asText());
    }

    @Test
    void ntfyGetsJsonAtItsRoot() {
        JsonNode message = send(ALERT, "format ntfy", "token tk_1");

        assertThat(uri).startsWith("/hooks/?");
        assertThat(headers.get("Authorization")).isEqualTo("Bearer tk_1");
        assertThat(message.get("topic").asText()).isEqualTo("t0psecret");
        assertThat(bytes(message.get("message").asText())).isLessThan(4096);
        assertThat(message.get("message").asText()).endsWith("the last line").doesNotContain("\uFFFD");
    }

    @ParameterizedTest
    @CsvSource({"429, 7, PT7S", "429, 0.25, PT0.25S", "429, soon, PT0S", "503, 1, PT1S", "404, 1,", "302, 1,"})
    void theAnswerDecidesWhetherAndWhenToRetry(int status, String retryAfter, Duration wait) {
        answer = response -> response.setStatusCode(status)
                .putHeader("Retry-After", retryAfter)
                .end("no /hooks/t0psecret here");

        assertThatThrownBy(() -> send(ALERT))
                .hasMessageContaining("answered " + status)
                .hasMessageNotContaining("t0psecret")
                .isInstanceOfSatisfying(
                        DeliveryException.class,
                        failure -> assertThat(failure.retryAfter()).isEqualTo(Optional.ofNullable(wait)));
    }

    @Test
    void aTokenThatHoldsAPartOfTheUrlIsMaskedWhole() {
        answer = response -> response.setStatusCode(404).end(headers.get("Authorization"));

        assertThatThrownBy(() -> send(ALERT, "token sk_hooks_9f8e7d6c")).hasMessageEndingWith("404 Bearer ***");
    }

    @Test
    void aSilentReceiverTimesOut() {
        answer = response -> {};

        assertThatThrownBy(() -> send(ALERT, "timeout 200ms")).hasMessageEndingWith("did not answer within 200ms");
    }
}
