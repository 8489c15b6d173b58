package dev.croniq.cli.remote;

import dev.croniq.plugin.OperationException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "delete-runner", description = "Forget a runner and free its id. Attempts that it holds fail as lost.")
public final class DeleteRunnerCommand extends RemoteCommand {
    @Parameters(paramLabel = "ID")
    String id;

    @Override
    public Integer call() {
        // The API takes an unknown id as done, and a typing error would pass for success.
        if (!get("/v1/runners").findValuesAsText("runner_id").contains(id)) {
            throw OperationException.notFound("runner", id);
        }
        return show(delete("/v1/runners/%s", id), "Deleted " + id);
    }
}
