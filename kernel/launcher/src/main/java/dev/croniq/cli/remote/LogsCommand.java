package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.ReportingCommand;
import dev.croniq.cli.shared.Session;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.cli.RestClient;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code croniq logs} */
@Command(name = "logs", description = "Print the output of an execution, or of a job's latest run.")
public final class LogsCommand extends ReportingCommand {
    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    @Parameters(paramLabel = "ID|JOB")
    String subject;

    @Option(
            names = {"-f", "--follow"},
            description = "Go on until the execution and its retries have ended.")
    boolean follow;

    public LogsCommand(Session session) {
        super(session);
    }

    @Override
    public Integer call() {
        RestClient api = session.client();
        boolean isId = ID.matcher(subject).matches();
        // Following waits out an outage, so a server that was never there has to show first.
        String id = isId
                ? api.get(RestClient.path("/v1/executions/%s", subject))
                        .path("id")
                        .asText()
                : latest(api);
        LogReader reader = new LogReader(api, out(), err(), json);
        if (follow) {
            reader.followRetries(id);
        } else {
            reader.print(id);
        }
        return ExitCode.OK;
    }

    private String latest(RestClient api) {
        String started = "claimed,completed,failed,dead";
        JsonNode runs = api.get(RestClient.query(
                "/v1/executions", "job_key", subject, "limit", 1, "state", follow ? "queued," + started : started));
        if (runs.isEmpty()) {
            throw OperationException.notFound("run of a job", subject);
        }
        return runs.path(0).path("id").asText();
    }
}
