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
    private static final int LOOK_BACK = 50;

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
        JsonNode latest = latest();
        if (latest.isMissingNode()) {
            throw OperationException.notFound("run of a job", subject);
        }
        if (!latest.hasNonNull("assigned_runner_id")
                || !runsOnEach(latest.path("job_key").asText())) {
            print(latest);
            return ExitCode.OK;
        }
        Map<String, JsonNode> lastAttempts = new TreeMap<>();
        started(MOST_RUNNERS)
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

    /** Many that were cancelled as they waited may lie before it. */
    private JsonNode latest() {
        return started(LOOK_BACK).findFirst().orElseGet(() -> runs(1, "").path(0));
    }

    private Stream<JsonNode> started(int limit) {
        return runs(limit, ",cancelled")
                .valueStream()
                .filter(run -> run.hasNonNull("claimed_at")
                        || !run.path("state").asText().equals("cancelled"));
    }

    /** Newest first. */
    private JsonNode runs(int limit, String moreStates) {
        String states = (follow ? "queued," : "") + "claimed,completed,failed,dead" + moreStates;
        return query("/v1/executions", "job_key", subject, "limit", limit, "state", states);
    }
}
