package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.Times;
import dev.croniq.plugin.cli.RestClient;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "explain", description = "Say why a job did or did not run.")
public final class ExplainCommand extends RemoteCommand {
    @Parameters(paramLabel = "JOB")
    String jobKey;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            converter = Times.class,
            description = "Such as '2031-05-04 06:30', in this machine's zone. Default: its last planned time.")
    @Nullable
    Instant at;

    @Override
    public Integer call() {
        JsonNode answer = api().get(RestClient.query(RestClient.path("/v1/jobs/%s/explain", jobKey), "at", at));
        return show(answer, () -> {
            say(answer.path("message").asText());
            if (answer.hasNonNull("next_step")) {
                say(answer.path("next_step").asText());
            }
        });
    }
}
