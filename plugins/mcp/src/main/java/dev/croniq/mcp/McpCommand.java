package dev.croniq.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.cli.CliCommand;
import dev.croniq.plugin.cli.CliContext;
import dev.croniq.plugin.cli.RestClient;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Relays stdio to the live server's {@code /mcp}, so that both transports have the same tools and checks. */
@Command(name = "mcp", description = "Serve MCP on stdin and stdout, for an AI assistant.")
public final class McpCommand implements Callable<Integer> {
    private static final int AT_ONCE = 8;

    @Spec
    CommandSpec spec;

    @Option(names = "--mutations", description = "Also offer the tools that change or run something.")
    boolean mutations;

    /** The original's server read the database itself. */
    @Option(names = "--data-dir", hidden = true)
    @Nullable
    String dataDirectory;

    private final CliContext context;

    private McpCommand(CliContext context) {
        this.context = context;
    }

    @Extension
    public static final class Factory implements CliCommand {
        @Override
        public Object create(CliContext context) {
            return new McpCommand(context);
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        RestClient server = context.client();
        if (dataDirectory != null) {
            spec.commandLine()
                    .getErr()
                    .println("warning: --data-dir has no effect; this asks the server at " + server.url());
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
            spec.commandLine().getErr().println("error: " + refusal.getMessage());
            return Optional.of(JsonRpcErrors.of(message.get("id"), ErrorCodes.INTERNAL_ERROR, refusal.getMessage()));
        }
    }

    private void print(String message) {
        spec.commandLine().getOut().println(message);
    }
}
