package dev.croniq.runner.shell;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HttpCallTest extends ShellFixture {
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer site;

    @BeforeEach
    void serve() throws IOException {
        site = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        site.createContext("/", this::answer);
        site.start();
    }

    @AfterEach
    void stopServing() {
        site.stop(0);
    }

    @Test
    void theRequestIsSentAsDefinedAndTheAnswerIsLogged() {
        String id =
                call("/200", Map.of("body", "größe", "headers", Map.of("Authorization", "Bearer t")), Duration.ZERO);

        assertThat(output(id)).containsExactly("HTTP 200", "hello");
        assertThat(requests).containsExactly("POST /200 Bearer t größe " + id);
    }

    @Test
    void onlyAnExpectedStatusSucceeds() {
        assertThat(server.result(call("/500", Map.of(), Duration.ZERO)).error()).isEqualTo("HTTP 500, not 2xx");
        assertThat(server.result(call("/200", Map.of("expect_status", List.of(201)), Duration.ZERO))
                        .error())
                .isEqualTo("HTTP 200, not 201");
        assertThat(output(call("/404", Map.of("expect_status", List.of(404), "method", "DELETE"), Duration.ZERO)))
                .contains("HTTP 404");
    }

    @Test
    void aRedirectIsNotFollowed() {
        assertThat(server.result(call("/302", Map.of(), Duration.ZERO)).error()).contains("redirects are not followed");
        assertThat(requests).hasSize(1);
    }

    @Test
    void aLongBodyKeepsItsStartInWholeWords() {
        assertThat(output(call("/206", Map.of(), Duration.ZERO)).get(1))
                .hasSizeLessThan(4100)
                .endsWith("hello …");
    }

    @Test
    void theJobsTimeoutEndsABodyThatNeverDoes() {
        assertThat(server.result(call("/202", Map.of(), Duration.ofMillis(500))).error())
                .startsWith("timed out");
    }

    @Test
    void aSiteThatIsDownIsNamed() {
        site.stop(0);

        assertThat(server.result(call("/200", Map.of(), Duration.ZERO)).error())
                .startsWith("no answer from 127.0.0.1: ");
    }

    @Test
    void aPostWithNoBodyHasALengthAndAnInterimAnswerIsPassedOver() throws IOException {
        try (var listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            listener.setSoTimeout(60_000);
            String id = call(
                    "", Map.of("url", "http://127.0.0.1:" + listener.getLocalPort(), "method", "POST"), Duration.ZERO);
            try (Socket socket = listener.accept()) {
                var request =
                        new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
                assertThat(request.lines().takeWhile(line -> !line.isEmpty())).contains("content-length: 0");
                socket.getOutputStream()
                        .write("HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 204 Done\r\n\r\n"
                                .getBytes(StandardCharsets.UTF_8));
                assertThat(output(id)).containsExactly("HTTP 204");
            }
        }
    }

    @Test
    void anIpv6AddressIsAHost() {
        // This spelling of 127.0.0.1 works on a machine with no IPv6 too.
        String url = "http://[::ffff:7f00:1]:%d/200".formatted(site.getAddress().getPort());

        assertThat(output(call("", Map.of("url", url), Duration.ZERO))).contains("HTTP 200");
    }

    @Test
    void anAnswerThatRepeatsASecretUrlIsMasked() {
        String url = "http://127.0.0.1:" + site.getAddress().getPort() + "/404?token=t0p%2Fsecret";
        String id = submit(
                Map.of(
                        "__runner_exec", "{\"kind\": \"http\", \"url\": \"%s\"}".formatted(url),
                        "__secrets", "[\"%s\"]".formatted(url)),
                Duration.ZERO);

        assertThat(server.result(id).error()).isEqualTo("HTTP 404, not 2xx");
        assertThat(server.lines(id)).containsExactly("HTTP 404", "no token=***");
    }

    private String call(String path, Map<String, Object> settings, Duration timeout) {
        var command = new ObjectMapper()
                .createObjectNode()
                .put("kind", "http")
                .put("url", "http://127.0.0.1:" + site.getAddress().getPort() + path);
        settings.forEach(command::putPOJO);
        return submit(Map.of("__runner_exec", command.toString()), timeout);
    }

    private void answer(HttpExchange exchange) throws IOException {
        requests.add(String.join(
                " ",
                exchange.getRequestMethod(),
                exchange.getRequestURI().getPath(),
                exchange.getRequestHeaders().getFirst("Authorization"),
                new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8),
                exchange.getRequestHeaders().getFirst("Croniq-Execution-Id")));
        String query = exchange.getRequestURI().getQuery();
        int status = Integer.parseInt(exchange.getRequestURI().getPath().substring(1));
        exchange.getResponseHeaders().add("Location", "/200");
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody()
                .write((status == 206 ? "hello ".repeat(1_000_000) : query == null ? "hello" : "no " + query)
                        .getBytes(StandardCharsets.UTF_8));
        exchange.getResponseBody().flush();
        if (status != 202) {
            exchange.close();
        }
    }
}
