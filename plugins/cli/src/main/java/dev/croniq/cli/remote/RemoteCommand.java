package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ReportingCommand;
import dev.croniq.plugin.cli.RestClient;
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
