package dev.croniq.sso;

import dev.croniq.Croniq;
import dev.croniq.testing.Client;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A kernel and a mock provider, with a clock that the test moves for both. */
abstract class WithProvider {
    static final String KEY = "croniq_0123456789abcdef0123456789abcdef";

    final Map<String, String> environment =
            new HashMap<>(Map.of("CRONIQ_API_KEY", KEY, "CRONIQ_API_KEY_SCOPES", "admin"));

    @TempDir
    Path folder;

    MockProvider provider = new MockProvider(null);
    Croniq croniq;
    Client nobody;
    Client admin;

    private volatile Duration ahead = Duration.ZERO;

    void start(String croniqfile) throws IOException {
        provider.clock = this::now;
        croniq = Croniq.builder()
                .croniqfile(Files.writeString(folder.resolve("Croniqfile"), croniqfile))
                .dataDirectory(folder.resolve("data"))
                .environment(environment)
                .clock(this::now)
                .listen("127.0.0.1:0")
                .start();
        nobody = Client.at(croniq.url().getPort());
        admin = nobody.key(KEY);
    }

    Instant now() {
        return Instant.now().plus(ahead);
    }

    void advance(Duration time) {
        ahead = ahead.plus(time);
    }

    static JsonObject json(String text) {
        return new JsonObject(text.replace('\'', '"'));
    }

    @AfterEach
    void stop() {
        if (croniq != null) {
            croniq.close();
        }
        provider.close();
    }
}
