package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ReportingCommand;
import dev.croniq.cli.shared.Session;
import dev.croniq.plugin.cli.RestClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code croniq ping-url} */
@Command(name = "ping-url", description = "Print the URL to which an external job reports.")
public final class PingUrlCommand extends ReportingCommand {
    @Parameters(paramLabel = "JOB")
    String jobKey;

    @Option(names = "--rotate", description = "Make a new one. The old one stops working at once.")
    boolean rotate;

    public PingUrlCommand(Session session) {
        super(session);
    }

    @Override
    public Integer call() {
        RestClient api = session.client();
        String path = RestClient.path("/v1/jobs/%s/ping-url", jobKey);
        JsonNode answer = rotate ? api.post(path + "/rotate", null) : api.get(path);
        return show(answer, api.url() + answer.path("path").asText());
    }
}
