package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ReportingCommand;
import dev.croniq.cli.shared.Session;
import dev.croniq.plugin.cli.RestClient;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code croniq cancel} */
@Command(name = "cancel", description = "Cancel a queued or running execution.")
public final class CancelCommand extends ReportingCommand {
    @Parameters(paramLabel = "ID")
    UUID id;

    public CancelCommand(Session session) {
        super(session);
    }

    @Override
    public Integer call() {
        JsonNode answer = session.client().post(RestClient.path("/v1/executions/%s/cancel", id), null);
        boolean running = answer.path("delivered_via_runner").asBoolean();
        return show(answer, "Cancelled " + id + (running ? "; its runner is told to stop it" : ""));
    }
}
