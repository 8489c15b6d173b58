package dev.croniq.plugin.cli;

import dev.croniq.plugin.Environment;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.SetupException;
import dev.croniq.runner.net.Trust;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** The token that GitHub Actions signs for a job with the permission {@code id-token: write}. */
final class ActionsToken {
    private static final int PATIENCE_MILLIS = 20_000;

    private ActionsToken() {}

    /** Empty outside such a job. The server's address is its audience, so no other server can use it. */
    static Optional<String> forServer(String server, Environment environment, Trust trust) {
        return environment
                .text("ACTIONS_ID_TOKEN_REQUEST_URL")
                .flatMap(url -> environment
                        .text("ACTIONS_ID_TOKEN_REQUEST_TOKEN")
                        .map(secret -> fetch(
                                url + (url.contains("?") ? "&" : "?") + "audience="
                                        + URLEncoder.encode(server, StandardCharsets.UTF_8),
                                secret,
                                trust)));
    }

    private static String fetch(String url, String secret, Trust trust) {
        try {
            HttpURLConnection connection = trust.open(url, PATIENCE_MILLIS, PATIENCE_MILLIS);
            connection.setRequestProperty("Authorization", "Bearer " + secret);
            if (connection.getResponseCode() != 200) {
                throw new IOException("it answered " + connection.getResponseCode());
            }
            try (InputStream body = connection.getInputStream()) {
                return Json.MAPPER.readTree(body).required("value").asText();
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new SetupException("GitHub Actions gave no token for this job: " + e.getMessage(), e);
        }
    }
}
