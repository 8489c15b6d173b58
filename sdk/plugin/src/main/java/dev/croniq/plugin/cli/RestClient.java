package dev.croniq.plugin.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A small blocking client of the REST API, which threads may share. A refusal is an {@link OperationException} as the
 * server gave it; no answer at all is one with the status 503 and the code {@value #UNREACHABLE}.
 */
public final class RestClient {
    public static final String UNREACHABLE = "unreachable";

    private static final int CONNECT_TIMEOUT_MS = 10_000;
    private static final int READ_TIMEOUT_MS = 60_000;
    private static final Pattern ADDRESS = Pattern.compile("(?i)https?://[\\w.:\\[\\]-]+(/[\\w./~%-]*)?");

    private final String url;
    private final @Nullable String apiKey;

    public RestClient(String url, @Nullable String apiKey) {
        if (!ADDRESS.matcher(url).matches()) {
            throw new SetupException(
                    "'%s' is no server address; write one like %s".formatted(url, Connection.DEFAULT_URL));
        }
        this.url = url.replaceFirst("/+$", "");
        this.apiKey = apiKey == null ? null : apiKey.strip();
        if (this.apiKey != null && !this.apiKey.matches("[ -~]+")) {
            throw new SetupException("the API key is empty, or holds a character that no key has");
        }
    }

    /** Fills each {@code %s} of a template such as {@code /v1/jobs/%s} with an escaped value. */
    @SuppressWarnings("AnnotateFormatMethod")
    public static String path(String template, Object... values) {
        return template.formatted(Arrays.stream(values).map(RestClient::escape).toArray());
    }

    /** Adds a query to a path: names and values in turn. A null value leaves its name out. */
    public static String query(String path, @Nullable Object... namesAndValues) {
        StringBuilder query = new StringBuilder();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            if (namesAndValues[i + 1] != null) {
                query.append(query.isEmpty() ? '?' : '&').append(namesAndValues[i]);
                query.append('=').append(escape(namesAndValues[i + 1]));
            }
        }
        return path + query;
    }

    public String url() {
        return url;
    }

    public JsonNode get(String path) {
        return send("GET", path, null);
    }

    public JsonNode post(String path, @Nullable Object body) {
        return send("POST", path, body);
    }

    /** @return a missing node for an answer with no body */
    public JsonNode send(String method, String path, @Nullable Object body) {
        try {
            HttpURLConnection connection = open(method, path, body);
            int status = connection.getResponseCode();
            if (status >= 300) {
                throw refusal(status, connection);
            }
            try (InputStream in = connection.getInputStream()) {
                return Json.MAPPER.readTree(in);
            }
        } catch (JsonProcessingException e) {
            throw stranger("something other than JSON");
        } catch (IOException | IllegalArgumentException e) {
            String cause = e instanceof UnknownHostException ? "unknown host" : e.getMessage();
            throw new OperationException(
                    503,
                    UNREACHABLE,
                    "no answer from %s (%s); is the server running there? --url names another".formatted(url, cause));
        }
    }

    /** The JDK's newer HttpClient would add half a second to every command. */
    private HttpURLConnection open(String method, String path, @Nullable Object body) throws IOException {
        var connection = (HttpURLConnection) URI.create(url + path).toURL().openConnection();
        connection.setConnectTimeout(CONNECT_TIMEOUT_MS);
        connection.setReadTimeout(READ_TIMEOUT_MS);
        connection.setInstanceFollowRedirects(false);
        connection.setRequestMethod(method);
        connection.setRequestProperty("Accept", "application/json");
        if (apiKey != null) {
            connection.setRequestProperty("Authorization", "ApiKey " + apiKey);
        }
        if (body != null || method.equals("POST")) {
            byte[] bytes = Json.MAPPER.writeValueAsBytes(body == null ? Map.of() : body);
            connection.setRequestProperty("Content-Type", "application/json");
            // Otherwise the JDK silently repeats a POST whose answer was lost, and a job would run twice.
            connection.setFixedLengthStreamingMode(bytes.length);
            connection.setDoOutput(true);
            try (OutputStream out = connection.getOutputStream()) {
                out.write(bytes);
            }
        }
        return connection;
    }

    private OperationException refusal(int status, HttpURLConnection connection) throws IOException {
        if (status == 401) {
            return OperationException.unauthorized(
                    apiKey == null
                            ? "%s needs an API key: set CRONIQ_API_KEY, or give --api-key".formatted(url)
                            : "%s does not accept this API key".formatted(url));
        }
        try (InputStream in = connection.getErrorStream()) {
            if (in == null || !String.valueOf(connection.getContentType()).contains("json")) {
                return stranger("the status " + status);
            }
            Map<String, Object> body = Json.MAPPER.readValue(in, new TypeReference<>() {});
            body.values().removeIf(Objects::isNull);
            return body.remove("error") instanceof String code && body.remove("message") instanceof String message
                    ? new OperationException(status, code, message, body)
                    : stranger("the status " + status);
        }
    }

    private OperationException stranger(String answer) {
        return new OperationException(503, UNREACHABLE, "%s answered with %s; is Croniq there?".formatted(url, answer));
    }

    private static String escape(@Nullable Object value) {
        return URLEncoder.encode(String.valueOf(value), StandardCharsets.UTF_8).replace("+", "%20");
    }
}
