package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.plugin.OperationException;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "logs", description = "Print the output of an execution, or of a job's latest run.")
public final class LogsCommand extends RemoteCommand {
    private static final int MOST_RUNNERS = 1000;

    @Parameters(paramLabel = "ID|JOB")
    String subject;

    @Option(
            names = {"-f", "--follow"},
            description = "Go on until the execution and its retries have ended.")
    boolean follow;

    @Override
    public Integer call() {
        if (IdPrefixes.isPrefix(subject)) {
            // Following waits out an outage, so a server that was never there has to show first.
            print(get("/v1/executions/%s", IdPrefixes.execution(api(), subject)));
            return ExitCode.OK;
        }
        JsonNode latest = runs(1).path(0);
        if (latest.isMissingNode()) {
            throw OperationException.notFound("run of a job", subject);
        }
        if (!latest.hasNonNull("assigned_runner_id")
                || !runsOnEach(latest.path("job_key").asText())) {
            print(latest);
            return ExitCode.OK;
        }
        Map<String, JsonNode> lastAttempts = new TreeMap<>();
        runs(MOST_RUNNERS)
                .valueStream()
                .filter(run -> Stream.of("job_key", "scheduled_for")
                        .allMatch(field -> run.path(field).equals(latest.path(field))))
                .forEach(run ->
                        lastAttempts.putIfAbsent(run.path("assigned_runner_id").asText(), run));
        lastAttempts.forEach((runner, run) -> {
            if (!json) {
                say("==> %s <==".formatted(runner));
            }
            print(run);
        });
        return ExitCode.OK;
    }

    private void print(JsonNode execution) {
        LogReader reader = new LogReader(api(), out(), err(), json);
        if (follow) {
            reader.followRetries(execution.path("id").asText());
        } else {
            reader.print(execution.path("id").asText());
        }
    }

    /** Newest first. */
    private JsonNode runs(int limit) {
        String started = "claimed,completed,failed,dead";
        return query(
                "/v1/executions", "job_key", subject, "limit", limit, "state", follow ? "queued," + started : started);
    }
}
