package dev.croniq.cli.remote;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "delete-job", description = "Delete a retired job or one of the API, and cancel its waiting runs.")
public final class DeleteJobCommand extends RemoteCommand {
    @Parameters(paramLabel = "JOB")
    String key;

    @Option(
            names = "--force",
            description = "Even if other jobs run after it, or an application that no longer runs has it in its code.")
    boolean force;

    @Override
    public Integer call() {
        return show(delete("/v1/jobs/%s?force=%s", key, force), "Deleted " + key);
    }
}
