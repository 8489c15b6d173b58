package dev.croniq.plugin.operations;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Jobs that run elsewhere, and report by pings. */
public interface Heartbeats {
    @Api(route = "GET /v1/jobs/{job_key}/ping-url", scope = "jobs:trigger")
    Future<PingUrl> url(Caller caller, Jobs.Key request);

    /** The old URL stops working at once. */
    @Api(route = "POST /v1/jobs/{job_key}/ping-url/rotate", scope = "jobs:write")
    Future<PingUrl> rotate(Caller caller, Jobs.Key request);

    /** The token is the credential, so it needs no caller. */
    default Future<Pinged> ping(Ping request) {
        return ping(Caller.ANONYMOUS, request);
    }

    /** Its body is no JSON, so it has a route of its own making. */
    @Api(
            route = {},
            scope = Api.NONE)
    Future<Pinged> ping(Caller anybody, Ping request);

    /** @param path follows the server's address, and may be followed by {@code /start}, {@code /fail} or an exit code */
    record PingUrl(String jobKey, String path, Duration grace) {}

    /**
     * @param signal {@code start}, {@code fail} or an exit code; null means success
     * @param output goes into the execution's log
     */
    record Ping(String token, @Nullable String signal, String output) {}

    record Pinged(UUID executionId) {}
}
