package dev.croniq.cli.remote;

import dev.croniq.cli.shared.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "executions", description = "List executions, the newest first.")
public final class ExecutionsCommand extends ListCommand {
    @Option(names = "--job", paramLabel = "GLOB", description = "Only those of this job, or of jobs such as 'db1:*'.")
    @Nullable
    String jobKey;

    @Option(
            names = "--state",
            paramLabel = "A,B",
            description =
                    "queued, claimed, completed, failed, dead or cancelled. failed includes dead, which failed for good.")
    @Nullable
    String states;

    @Option(names = "--runner", paramLabel = "ID", description = "Only this runner's.")
    @Nullable
    String runnerId;

    @Override
    public Integer call() {
        String wanted = states == null ? null : states.replaceAll("(?i)\\bfailed\\b", "failed,dead");
        return show(
                list("/v1/executions", "job_key", jobKey, "state", wanted, "runner_id", runnerId),
                new Table("No executions.")
                        .text("ID", "id")
                        .text("JOB", "job_key")
                        .time("SCHEDULED FOR", "scheduled_for")
                        .text("ATTEMPT", "attempt")
                        .text("STATE", "state")
                        .text("MS", "duration_ms")
                        .text("RUNNER", "runner_id")
                        .note("ERROR", "error"));
    }
}
