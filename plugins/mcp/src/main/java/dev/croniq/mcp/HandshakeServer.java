package dev.croniq.mcp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The SDK's server for the versions in which a client begins with {@code initialize}. */
final class HandshakeServer {
    static final List<String> VERSIONS = List.of("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25");

    private final McpStatelessServerHandler handler;

    HandshakeServer(List<Tool> tools, String version) {
        Map<String, Tool> byName = new HashMap<>();
        Socket socket = new Socket();
        var server = McpServer.async(socket)
                .serverInfo(Sdk.NAME, version)
                .instructions(Sdk.INSTRUCTIONS)
                .capabilities(
                        McpSchema.ServerCapabilities.builder().tools(false).build())
                .jsonMapper(Sdk.MAPPER)
                .jsonSchemaValidator(Sdk.UNCHECKED)
                .validateToolInputs(false)
                .addToolFilter((context, tool) ->
                        Mono.just(Sdk.grant(context).offers(requireNonNull(byName.get(tool.name())))));
        for (Tool tool : tools) {
            byName.put(tool.name(), tool);
            server.toolCall(
                    Sdk.MAPPER.convertValue(tool.definition(), McpSchema.Tool.class),
                    (context, request) -> Sdk.call(tool, context, request.arguments(), McpSchema.CallToolResult.class));
        }
        server.build();
        handler = requireNonNull(socket.handler);
    }

    Mono<McpSchema.JSONRPCResponse> answer(Grant grant, JsonRpc.JSONRPCRequest request) {
        return Mono.defer(() -> handler.handleRequest(
                Sdk.carrying(grant),
                new McpSchema.JSONRPCRequest(
                        request.method(), request.id(), requireNonNullElse(request.params(), Map.of()))));
    }

    /** Only takes the handler: the transport is the kernel's HTTP port. */
    private static final class Socket implements McpStatelessServerTransport {
        private @Nullable McpStatelessServerHandler handler;

        @Override
        public void setMcpHandler(McpStatelessServerHandler handler) {
            this.handler = handler;
        }

        @Override
        public List<String> protocolVersions() {
            return VERSIONS;
        }

        @Override
        public Mono<Void> closeGracefully() {
            return Mono.empty();
        }
    }
}
