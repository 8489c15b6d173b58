package dev.croniq.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.cli.RestClient;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Relays stdio to the live server's {@code /mcp}, so that both transports have the same tools and checks. */
@Command(name = "mcp", description = "Serve MCP on stdin and stdout, for an AI assistant.")
public final class McpCommand extends SessionCommand {
    private static final int AT_ONCE = 8;

    @Option(names = "--mutations", description = "Also offer the tools that change or run something.")
    boolean mutations;

    /** The original's server read the database itself. */
    @Option(names = "--data-dir", hidden = true)
    @Nullable
    String dataDirectory;

    @Override
    public Integer call() throws IOException, InterruptedException {
        RestClient server = session.client();
        if (dataDirectory != null) {
            err().println("warning: --data-dir has no effect; this asks the server at " + server.url());
        }
        // A call that waits for a result must not hold up the others, or a ping.
        ExecutorService calls = Executors.newFixedThreadPool(AT_ONCE);
        try (var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
            in.lines()
                    .filter(line -> !line.isBlank())
                    .forEach(line -> calls.execute(() -> relay(server, line).ifPresent(this::print)));
        } finally {
            calls.shutdown();
        }
        return calls.awaitTermination(2, TimeUnit.MINUTES) ? 0 : 1;
    }

    private Optional<String> relay(RestClient server, String line) {
        JsonNode message;
        try {
            message = Json.MAPPER.readTree(line.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            return Optional.of(JsonRpcErrors.of(null, ErrorCodes.PARSE_ERROR, JsonRpcErrors.ONE_MESSAGE));
        }
        if (!message.path("jsonrpc").asText().equals("2.0")) {
            return Optional.of(
                    JsonRpcErrors.of(message.get("id"), ErrorCodes.INVALID_REQUEST, JsonRpcErrors.ONE_MESSAGE));
        }
        if (!message.has("id") || !message.has("method")) {
            return Optional.empty();
        }
        try {
            return Optional.of(Json.write(
                    server.post(RestClient.query(McpRoutes.PATH, McpRoutes.READ_ONLY, !mutations), message)));
        } catch (OperationException refusal) {
            // The relay stays up, so the assistant carries on once the server is back.
            err().println("error: " + refusal.getMessage());
            return Optional.of(JsonRpcErrors.of(message.get("id"), ErrorCodes.INTERNAL_ERROR, refusal.getMessage()));
        }
    }

    private void print(String message) {
        out().println(message);
    }
}
