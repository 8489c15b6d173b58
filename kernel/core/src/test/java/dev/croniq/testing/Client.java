package dev.croniq.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Calls a local server with the JDK's client, as it comes. Bodies may use single quotes. */
public record Client(HttpClient http, String base, Map<String, String> headers) {
    public record Reply(int status, String text, HttpHeaders headers) {
        public JsonNode json() {
            return Json.read(text, JsonNode.class);
        }

        public String get(String field) {
            return json().path(field).asText();
        }

        public String header(String name) {
            return headers.firstValue(name).orElse("");
        }

        public Reply expect(int wanted) {
            assertThat(status).as(text).isEqualTo(wanted);
            return this;
        }
    }

    public static int freePort() {
        try (java.net.ServerSocket socket = new java.net.ServerSocket(0)) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Client at(int port) {
        return new Client(HttpClient.newHttpClient(), "http://127.0.0.1:" + port, Map.of());
    }

    public Client with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Client(http, base, more);
    }

    public Client key(String key) {
        return with("Authorization", "ApiKey " + key);
    }

    public Client bearer(String token) {
        return with("Authorization", "Bearer " + token);
    }

    public Reply get(String path) {
        return send("GET", path, "");
    }

    public Reply post(String path, String body) {
        return send("POST", path, body);
    }

    public Reply delete(String path) {
        return send("DELETE", path, "");
    }

    public Reply send(String method, String path, String body) {
        return start(method, path, body).join();
    }

    public CompletableFuture<Reply> start(String method, String path, String body) {
        return http.sendAsync(request(method, path, body), HttpResponse.BodyHandlers.ofString())
                .thenApply(response -> new Reply(response.statusCode(), response.body(), response.headers()))
                .orTimeout(60, TimeUnit.SECONDS);
    }

    /** Returns once the server has begun its answer. */
    public Stream<String> lines(String path) {
        return http.sendAsync(request("GET", path, ""), HttpResponse.BodyHandlers.ofLines())
                .join()
                .body();
    }

    private HttpRequest request(String method, String path, String body) {
        var request = HttpRequest.newBuilder(URI.create(base + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
        headers.forEach(request::header);
        return request.build();
    }
}
