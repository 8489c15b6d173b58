package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.cli.RestClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "ping-url", description = "Print the URL to which an external job reports.")
public final class PingUrlCommand extends RemoteCommand {
    @Parameters(paramLabel = "JOB")
    String jobKey;

    @Option(names = "--rotate", description = "Make a new one. The old one stops working at once.")
    boolean rotate;

    @Override
    public Integer call() {
        String path = RestClient.path("/v1/jobs/%s/ping-url", jobKey);
        JsonNode answer = rotate ? api().post(path + "/rotate", null) : api().get(path);
        return show(answer, api().url() + answer.path("path").asText());
    }
}
