package dev.croniq.cli.remote;

import dev.croniq.plugin.cli.RestClient;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "rename-job",
        description = {
            "Give a job of the API another key, with its history, state and runs.",
            "In a Croniqfile, change the key there and add 'renamed_from OLD' to the job."
        })
public final class RenameJobCommand extends RemoteCommand {
    @Parameters(index = "0", paramLabel = "OLD")
    String from;

    @Parameters(index = "1", paramLabel = "NEW")
    String to;

    @Override
    public Integer call() {
        return show(
                api().post(RestClient.path("/v1/jobs/%s/rename", from), Map.of("new_key", to)),
                "Renamed %s to %s".formatted(from, to));
    }
}
