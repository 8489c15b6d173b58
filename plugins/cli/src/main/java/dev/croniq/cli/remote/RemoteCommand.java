package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ReportingCommand;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.cli.RestClient;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A command that calls the API. Each {@code %s} of a path is filled with a value. */
abstract class RemoteCommand extends ReportingCommand {
    private @Nullable RestClient api;

    final RestClient api() {
        if (api == null) {
            api = session.client();
        }
        return api;
    }

    /** Empty if the key lacks the scope, the server the plugin, or there is no such thing. */
    static Optional<JsonNode> offered(Supplier<JsonNode> call) {
        try {
            return Optional.of(call.get());
        } catch (OperationException refusal) {
            if (!Set.of(403, 404, 501).contains(refusal.status())) {
                throw refusal;
            }
            return Optional.empty();
        }
    }

    final boolean runsOnEach(String jobKey) {
        return offered(() -> get("/v1/jobs/%s", jobKey))
                .filter(job -> job.path("routing").path("each").asBoolean())
                .isPresent();
    }

    final JsonNode get(String path, Object... values) {
        return api().get(RestClient.path(path, values));
    }

    final JsonNode query(String path, @Nullable Object... namesAndValues) {
        return api().get(RestClient.query(path, namesAndValues));
    }

    final JsonNode act(String path, Object... values) {
        return api().post(RestClient.path(path, values), null);
    }

    final JsonNode delete(String path, Object... values) {
        return api().send("DELETE", RestClient.path(path, values), null);
    }
}
