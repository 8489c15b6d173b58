package dev.croniq.cli.remote;

import dev.croniq.cli.shared.Table;
import picocli.CommandLine.Command;

@Command(
        name = "retired",
        description = "List the jobs that vanished from their file or code, and are held for a week.")
public final class RetiredCommand extends RemoteCommand {
    @Override
    public Integer call() {
        return show(
                get("/v1/jobs/retired"),
                new Table("No job is retired.")
                        .text("JOB", "job_key")
                        .time("RETIRED", "since")
                        .time("HELD UNTIL", "until")
                        .text("WAITING RUNS", "held"));
    }
}
