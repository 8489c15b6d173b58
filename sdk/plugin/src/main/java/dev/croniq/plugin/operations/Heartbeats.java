package dev.croniq.plugin.operations;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Jobs that run elsewhere, and report by pings. */
public interface Heartbeats {
    Future<PingUrl> url(Caller caller, Jobs.Key request);

    /** The old URL stops working at once. */
    Future<PingUrl> rotate(Caller caller, Jobs.Key request);

    /** The token is the credential, so it needs no caller. */
    Future<Pinged> ping(Ping request);

    /** @param path follows the server's address, and may be followed by {@code /start}, {@code /fail} or an exit code */
    record PingUrl(String jobKey, String path, Duration grace) {}

    /**
     * @param signal {@code start}, {@code fail} or an exit code; null means success
     * @param output goes into the execution's log
     */
    record Ping(String token, @Nullable String signal, String output) {}

    record Pinged(UUID executionId) {}
}
