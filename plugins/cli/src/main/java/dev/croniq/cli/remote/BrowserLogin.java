package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.cli.RestClient;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Waits for the person to approve this command in the dashboard, on any machine, however they sign in there. */
final class BrowserLogin {
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private BrowserLogin() {}

    /** Gives the tokens. */
    static JsonNode await(RestClient server, PrintWriter person) {
        String secret = Texts.randomHex(32);
        String code =
                Texts.sha256(secret).substring(0, 16).toUpperCase(Locale.ROOT).replaceAll("(.{4})(?!$)", "$1-");
        boolean shown = false;
        long start = System.nanoTime();
        while (true) {
            try {
                return server.post("/v1/auth/command-line/collect", Map.of("secret", secret));
            } catch (OperationException refusal) {
                boolean pending = refusal.code().equals("not_approved");
                if (System.nanoTime() - start > PATIENCE.toNanos() && pending) {
                    throw OperationException.conflict("not_approved", "nobody entered the code within 10 minutes");
                }
                // A restart or a failover meanwhile loses nothing.
                if (System.nanoTime() - start > PATIENCE.toNanos() || (!pending && refusal.status() != 503)) {
                    throw refusal;
                }
            }
            // Only now does the server know the code.
            if (!shown) {
                person.println(
                        "Open %s/command-line in a browser, and enter the code %s".formatted(server.url(), code));
                person.flush();
                shown = true;
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }
}
