package dev.croniq.mcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.plugin.Json;
import org.jspecify.annotations.Nullable;

/** Errors for messages that reach no server of the SDK. */
final class JsonRpcErrors {
    static final String ONE_MESSAGE = "send one JSON-RPC 2.0 message, as a JSON object; batches are not taken";

    private JsonRpcErrors() {}

    static String of(@Nullable Object id, int code, String message) {
        ObjectNode response =
                Json.MAPPER.createObjectNode().put("jsonrpc", "2.0").putPOJO("id", id);
        response.putObject("error").put("code", code).put("message", message);
        return Json.write(response);
    }
}
