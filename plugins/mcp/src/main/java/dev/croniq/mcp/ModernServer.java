package dev.croniq.mcp;

import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.HmacRequestStateCodec;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpHeaders;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.RequestStateCodec;
import io.modelcontextprotocol.modern.server.feature.McpAsyncTool;
import io.modelcontextprotocol.modern.server.feature.McpAsyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import java.security.SecureRandom;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Mono;

/** The SDK's server for the versions from 2026-07-28 on, in which each request stands alone. */
final class ModernServer {
    private final McpServer server;

    ModernServer(List<Tool> tools, String version) {
        server = McpServer.builder()
                .serverInfo(McpSchema.Implementation.builder(Sdk.NAME, version).build())
                .instructions(Sdk.INSTRUCTIONS)
                .jsonMapper(Sdk.MAPPER)
                .requestStateCodec(unusedStateCodec())
                .feature(ToolsFeature.ofAsync(
                        new Repository(tools), Sdk.MAPPER, Sdk.UNCHECKED, 0, McpSchema.CacheScope.PRIVATE))
                .build();
    }

    Mono<JsonRpc.JSONRPCResponse> answer(Grant grant, JsonRpc.JSONRPCRequest request) {
        // No tool asks for an argument to be repeated in a header.
        var context = Sdk.carrying(grant).putAll(Map.of(McpHeaders.TRANSPORT_CONTEXT_KEY, McpHeaders.NOT_MIRRORED));
        // Nothing here streams.
        return server.handle(context, request)
                .map(response -> response instanceof McpTransportResponse.Error error
                        ? error.response()
                        : ((McpTransportResponse.Result) response).response());
    }

    /** No tool hands out state, so nodes need no shared key. Given no key at all, the SDK warns that they do. */
    private static RequestStateCodec unusedStateCodec() {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        return HmacRequestStateCodec.builder().key(key).jsonMapper(Sdk.MAPPER).build();
    }

    private static final class Repository implements McpAsyncToolRepository {
        private final Map<Tool, McpAsyncTool> adapted = new LinkedHashMap<>();

        Repository(List<Tool> tools) {
            for (Tool tool : tools) {
                adapted.put(
                        tool,
                        McpAsyncTool.of(
                                Sdk.MAPPER.convertValue(tool.definition(), McpSchema.Tool.class),
                                (context, request) -> Sdk.call(
                                                tool,
                                                context.transportContext(),
                                                request.arguments(),
                                                McpSchema.CallToolResult.class)
                                        .map(McpAsyncResponse::<McpSchema.CallToolOutcome>result)));
            }
        }

        @Override
        public Mono<ToolsPage> list(McpRequestContext context, String cursor) {
            Grant grant = Sdk.grant(context.transportContext());
            return Mono.just(ToolsPage.of(adapted.entrySet().stream()
                    .filter(tool -> grant.offers(tool.getKey()))
                    .map(tool -> tool.getValue().definition())
                    .toList()));
        }

        @Override
        public Mono<McpAsyncTool> find(McpRequestContext context, String name) {
            return Mono.justOrEmpty(adapted.values().stream()
                    .filter(tool -> tool.definition().name().equals(name))
                    .findFirst());
        }
    }
}
