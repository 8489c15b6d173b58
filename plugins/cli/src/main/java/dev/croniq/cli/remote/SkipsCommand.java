package dev.croniq.cli.remote;

import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.cli.RestClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "skips", description = "List the fires of a job that did not run, and why.")
public final class SkipsCommand extends ListCommand {

    @Parameters(paramLabel = "JOB")
    String key;

    @Override
    public Integer call() {
        return show(
                list(RestClient.path("/v1/jobs/%s/skips", key)),
                new Table("No fire was skipped.")
                        .time("FROM", "from")
                        .time("TO", "to")
                        .text("FIRES", "count")
                        .text("REASON", "reason")
                        .note("DETAIL", "detail"));
    }
}
