package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "cancel", description = "Cancel a queued or running execution, or its retry.")
public final class CancelCommand extends RemoteCommand {
    @Parameters(paramLabel = "ID")
    String word;

    @Override
    public Integer call() {
        UUID id = IdPrefixes.execution(api(), word);
        JsonNode answer = act("/v1/executions/%s/cancel", id);
        boolean running = answer.path("delivered_via_runner").asBoolean();
        String cancelled = answer.path("execution_id").asText();
        String what = cancelled.equals(id.toString()) ? cancelled : "its retry " + cancelled;
        return show(answer, "Cancelled " + what + (running ? "; its runner is told to stop it" : ""));
    }
}
