package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.plugin.OperationException;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "logs", description = "Print the output of an execution, or of a job's latest run.")
public final class LogsCommand extends RemoteCommand {
    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    @Parameters(paramLabel = "ID|JOB")
    String subject;

    @Option(
            names = {"-f", "--follow"},
            description = "Go on until the execution and its retries have ended.")
    boolean follow;

    @Override
    public Integer call() {
        boolean isId = ID.matcher(subject).matches();
        // Following waits out an outage, so a server that was never there has to show first.
        String id = isId ? get("/v1/executions/%s", subject).path("id").asText() : latest();
        LogReader reader = new LogReader(api(), out(), err(), json);
        if (follow) {
            reader.followRetries(id);
        } else {
            reader.print(id);
        }
        return ExitCode.OK;
    }

    private String latest() {
        String started = "claimed,completed,failed,dead";
        JsonNode runs = query(
                "/v1/executions", "job_key", subject, "limit", 1, "state", follow ? "queued," + started : started);
        if (runs.isEmpty()) {
            throw OperationException.notFound("run of a job", subject);
        }
        return runs.path(0).path("id").asText();
    }
}
