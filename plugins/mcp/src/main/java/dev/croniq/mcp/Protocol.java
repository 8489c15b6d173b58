package dev.croniq.mcp;

import static io.modelcontextprotocol.modern.McpHttp.Headers.MCP_METHOD;
import static io.modelcontextprotocol.modern.McpHttp.Headers.MCP_NAME;
import static io.modelcontextprotocol.modern.McpHttp.Headers.MCP_PROTOCOL_VERSION;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import io.modelcontextprotocol.modern.server.transport.McpHeaderDecoder;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Answers one posted JSON-RPC message, through whichever of the SDK's two servers speaks its version. */
final class Protocol {
    /** @param json empty for no body */
    record Reply(int status, String json) {}

    private final HandshakeServer handshake;
    private final ModernServer modern;

    Protocol(List<Tool> tools, String version) {
        handshake = new HandshakeServer(tools, version);
        modern = new ModernServer(tools, version);
    }

    Future<Reply> answer(Grant grant, MultiMap headers, String body) {
        return Future.fromCompletionStage(reply(grant, headers, body).toFuture());
    }

    private Mono<Reply> reply(Grant grant, MultiMap headers, String body) {
        JsonRpc.JSONRPCMessage message;
        try {
            message = JsonRpc.deserializeMessage(Sdk.MAPPER, body);
        } catch (IOException | IllegalArgumentException e) {
            boolean json =
                    e instanceof IllegalArgumentException || body.stripLeading().startsWith("[");
            return refuse(
                    400, null, json ? ErrorCodes.INVALID_REQUEST : ErrorCodes.PARSE_ERROR, JsonRpcErrors.ONE_MESSAGE);
        }
        if (!(message instanceof JsonRpc.JSONRPCRequest request)) {
            // With no sessions, there is nothing that a notification could change.
            return Mono.just(new Reply(202, ""));
        }
        JsonNode params = Json.MAPPER.valueToTree(requireNonNullElse(request.params(), Map.of()));
        String header = headers.get(MCP_PROTOCOL_VERSION);
        if (!params.path("_meta").has(MetaKeys.PROTOCOL_VERSION)
                && (header == null || HandshakeServer.VERSIONS.contains(header))) {
            return handshake
                    .answer(grant, request)
                    .map(response -> reply(200, response))
                    // The SDK throws for parameters that it cannot read.
                    .onErrorResume(
                            IllegalArgumentException.class,
                            unreadable -> refuse(
                                    200, request.id(), ErrorCodes.INVALID_PARAMS, "the params do not fit this method"));
        }
        if (header == null) {
            // As from `croniq mcp`: stdio has neither headers nor statuses.
            return modern.answer(grant, request).map(response -> reply(200, response));
        }
        return mirrors(headers, request.method(), params)
                ? modern.answer(grant, request).map(response -> reply(status(response), response))
                : refuse(
                        400,
                        request.id(),
                        ErrorCodes.HEADER_MISMATCH,
                        "the headers %s, %s and %s must say what the body says"
                                .formatted(MCP_PROTOCOL_VERSION, MCP_METHOD, MCP_NAME));
    }

    /** A gateway may decide by the headers alone, so they must not differ from what is carried out. */
    private static boolean mirrors(MultiMap headers, String method, JsonNode params) {
        String version = params.path("_meta").path(MetaKeys.PROTOCOL_VERSION).asText(headers.get(MCP_PROTOCOL_VERSION));
        try {
            return headers.getAll(MCP_PROTOCOL_VERSION).equals(List.of(version))
                    && headers.getAll(MCP_METHOD).equals(List.of(method))
                    && (!method.equals("tools/call")
                            || headers.getAll(MCP_NAME).stream()
                                    .map(McpHeaderDecoder::decodeValue)
                                    .toList()
                                    .equals(List.of(params.path("name").asText())));
        } catch (IllegalArgumentException badlyEncoded) {
            return false;
        }
    }

    private static int status(JsonRpc.JSONRPCResponse response) {
        if (response.error() == null) {
            return 200;
        }
        return switch (response.error().code()) {
            case ErrorCodes.METHOD_NOT_FOUND -> 404;
            case ErrorCodes.INTERNAL_ERROR -> 500;
            default -> 400;
        };
    }

    private static Mono<Reply> refuse(int status, @Nullable Object id, int code, String message) {
        return Mono.just(new Reply(status, JsonRpcErrors.of(id, code, message)));
    }

    private static Reply reply(int status, Object response) {
        try {
            return new Reply(status, Sdk.MAPPER.writeValueAsString(response));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
