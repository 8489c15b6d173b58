package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.plugin.Json;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "api", description = "Call any route of the API with your credential, and print the answer.")
public final class ApiCommand extends RemoteCommand {

    enum Method {
        GET,
        POST,
        PUT,
        PATCH,
        DELETE
    }

    @Parameters(index = "0", paramLabel = "METHOD", description = "GET, POST, PUT, PATCH or DELETE.")
    Method method;

    @Parameters(index = "1", paramLabel = "PATH", description = "Such as /v1/tags.")
    String path;

    @Parameters(index = "2", paramLabel = "JSON", arity = "0..1", description = "The body, or - for standard input.")
    @Nullable
    String body;

    @Override
    public Integer call() {
        // Anything else would be added to the host's name, and send the key elsewhere.
        if (!path.matches("/[!-~]*")) {
            throw mistake("the path starts with /, and has spaces and other characters escaped, as in a URL");
        }
        if (path.matches("[^?]*/stream(\\?.*)?")) {
            throw mistake("this route never ends; use `croniq top` or `croniq logs --follow`");
        }
        JsonNode answer = api().send(method.name(), path, body == null ? null : read(body));
        out().println(answer.isMissingNode() ? "{}" : Json.write(answer));
        return ExitCode.OK;
    }

    private JsonNode read(String given) {
        try {
            return given.equals("-") ? Json.MAPPER.readTree(System.in) : Json.MAPPER.readTree(given);
        } catch (IOException e) {
            throw mistake("the body is not JSON: "
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }
}
