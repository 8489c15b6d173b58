package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.ReportingCommand;
import dev.croniq.cli.shared.Session;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.cli.RestClient;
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
        try {
            status.set("findings", api.get("/v1/system/diagnostics"));
        } catch (OperationException refusal) {
            if (ExitCode.of(refusal) != ExitCode.DENIED) {
                throw refusal;
            }
            note("What needs attention shows only to an admin: " + refusal.getMessage());
        }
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
            if (status.has("findings")) {
                say("");
                sayFindings(status.path("findings"));
            }
        });
    }
}
