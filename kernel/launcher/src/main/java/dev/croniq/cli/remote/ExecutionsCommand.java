package dev.croniq.cli.remote;

import dev.croniq.cli.shared.ReportingCommand;
import dev.croniq.cli.shared.Session;
import dev.croniq.cli.shared.Table;
import dev.croniq.cli.shared.Times;
import dev.croniq.plugin.cli.RestClient;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code croniq executions} */
@Command(name = "executions", description = "List executions, the newest first.")
public final class ExecutionsCommand extends ReportingCommand {
    @Option(names = "--job", paramLabel = "KEY", description = "Only this job's.")
    @Nullable
    String jobKey;

    @Option(
            names = "--state",
            paramLabel = "A,B",
            description = "queued, claimed, completed, failed, dead or cancelled.")
    @Nullable
    String states;

    @Option(names = "--runner", paramLabel = "ID", description = "Only this runner's.")
    @Nullable
    String runnerId;

    @Option(names = "--since", paramLabel = "TIME", converter = Times.class, description = "Created then or later.")
    @Nullable
    Instant since;

    @Option(names = "--until", paramLabel = "TIME", converter = Times.class, description = "Created then or earlier.")
    @Nullable
    Instant until;

    @Option(names = "--limit", paramLabel = "N", description = "Default: 20.")
    int limit = 20;

    public ExecutionsCommand(Session session) {
        super(session);
    }

    @Override
    public Integer call() {
        String path = RestClient.query(
                "/v1/executions",
                "job_key",
                jobKey,
                "state",
                states,
                "runner_id",
                runnerId,
                "since",
                since,
                "until",
                until,
                "limit",
                limit);
        return show(
                session.client().get(path),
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
