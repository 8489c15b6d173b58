package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.ReportingCommand;
import dev.croniq.cli.shared.Session;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.cli.RestClient;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** {@code croniq status} */
@Command(name = "status", description = "Show how the server is doing, and what needs attention.")
public final class StatusCommand extends ReportingCommand {
    public StatusCommand(Session session) {
        super(session);
    }

    @Override
    public Integer call() {
        RestClient api = session.client();
        ObjectNode status = Json.MAPPER.createObjectNode().put("url", api.url());
        status.set("role", api.get("/ready").path("role"));
        status.set("version", api.get("/version").path("version"));
        api.get("/health").properties().forEach(field -> status.set(field.getKey(), field.getValue()));
        ifAllowed(api, "/v1/cluster").ifPresent(cluster -> status.set("nodes", cluster.path("nodes")));
        ifAllowed(api, "/v1/system/diagnostics")
                .ifPresentOrElse(
                        findings -> status.set("findings", findings),
                        () -> note("What needs attention shows only to an admin."));
        return show(status, () -> {
            new Table("")
                    .column(
                            "Server",
                            all -> "%s (Croniq %s, %s)"
                                    .formatted(
                                            api.url(),
                                            all.path("version").asText(),
                                            all.path("role").asText()))
                    .text("Status", "status")
                    .column(
                            "Runners",
                            all -> "%s online, %s stale, %s dead"
                                    .formatted(
                                            all.path("runners_online"),
                                            all.path("runners_stale"),
                                            all.path("runners_dead")))
                    .text("Queued", "queued")
                    .text("Running", "running")
                    .printOne(status, out());
            // Only a node of a cluster has an address for its peers.
            if (status.path("nodes").path(0).hasNonNull("url")) {
                say("");
                sayNodes(status.path("nodes"));
            }
            if (status.has("findings")) {
                say("");
                sayFindings(status.path("findings"));
            }
        });
    }

    private static Optional<JsonNode> ifAllowed(RestClient api, String path) {
        try {
            return Optional.of(api.get(path));
        } catch (OperationException refusal) {
            if (ExitCode.of(refusal) != ExitCode.DENIED) {
                throw refusal;
            }
            return Optional.empty();
        }
    }

    private void sayNodes(JsonNode nodes) {
        new Table("")
                .text("NODE", "url")
                .text("HOST", "host")
                .text("ROLE", "role")
                .text("VERSION", "version")
                .time("LAST SEEN", "last_seen_at")
                .column("NOTES", StatusCommand::notes)
                .print(nodes, out());
    }

    private static String notes(JsonNode node) {
        long clockSeconds = node.path("clock_offset_ms").asLong() / 1000;
        return Stream.of(
                        node.path("croniqfile_differs").asBoolean() ? "its Croniqfile differs" : "",
                        Math.abs(clockSeconds) > 1 ? "its clock is off by %d s".formatted(clockSeconds) : "",
                        node.path("problem").asText(""))
                .filter(note -> !note.isEmpty())
                .collect(Collectors.joining("; "));
    }
}
