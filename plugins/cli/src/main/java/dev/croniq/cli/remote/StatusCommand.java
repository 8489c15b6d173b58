package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(name = "status", description = "Show how the server is doing, and what needs attention.")
public final class StatusCommand extends RemoteCommand {
    @Override
    public Integer call() {
        ObjectNode status = Json.MAPPER.createObjectNode().put("url", api().url());
        status.set("role", get("/ready").path("role"));
        status.set("version", get("/version").path("version"));
        get("/health").properties().forEach(field -> status.set(field.getKey(), field.getValue()));
        ifOffered("/v1/cluster", refusal -> {}).ifPresent(cluster -> status.set("nodes", cluster.path("nodes")));
        ifOffered("/v1/attention", refusal -> note("What needs attention is not shown: " + refusal.getMessage()))
                .ifPresent(findings ->
                        status.put("needs_attention", needAttention(findings)).set("findings", findings));
        return show(status, () -> {
            new Table("")
                    .column("Server", all -> Table.fill("{url} (Croniq {version}, {role})", all))
                    .column("Status", StatusCommand::verdict)
                    .column(
                            "Runners",
                            all -> Table.fill(
                                    "{runners_online} online, {runners_stale} stale, {runners_dead} dead, {runners_stopped} stopped",
                                    all))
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

    /** The field {@code status} is that of /health, and says only that the scheduler runs. */
    private static String verdict(JsonNode status) {
        if (!status.has("needs_attention")) {
            return "running";
        }
        return status.path("needs_attention").asBoolean() ? "needs attention" : "ok";
    }

    /** The key may lack the scope, and the server the plugin. */
    private Optional<JsonNode> ifOffered(String path, Consumer<OperationException> otherwise) {
        try {
            return Optional.of(api().get(path));
        } catch (OperationException refusal) {
            if (!Set.of(401, 403, 404, 501).contains(refusal.status())) {
                throw refusal;
            }
            otherwise.accept(refusal);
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
                        node.hasNonNull("failed_reload") ? "its last reload failed" : "",
                        node.path("problem").asText(""))
                .filter(note -> !note.isEmpty())
                .collect(Collectors.joining("; "));
    }
}
