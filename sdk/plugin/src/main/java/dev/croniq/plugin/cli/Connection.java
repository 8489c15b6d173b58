package dev.croniq.plugin.cli;

import dev.croniq.plugin.Environment;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.SetupException;
import dev.croniq.runner.net.Trust;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Which server a command talks to, and with which key. Every subcommand inherits these options. */
public final class Connection {
    public static final String DEFAULT_URL = "http://localhost:4000";

    @Option(
            names = "--url",
            paramLabel = "URL",
            scope = ScopeType.INHERIT,
            order = 101,
            description = "The server (CRONIQ_URL). Default: " + DEFAULT_URL + ".")
    @Nullable
    String url;

    @Option(
            names = "--api-key",
            paramLabel = "KEY",
            scope = ScopeType.INHERIT,
            order = 102,
            description = "The API key (CRONIQ_API_KEY, CRONIQ_API_KEY_FILE).")
    @Nullable
    String apiKey;

    /** What a running {@code croniq quickstart} leaves in its data folder, for commands typed beside it. */
    public record Local(String url, String apiKey) {
        public static final String FILE = "quickstart.json";
    }

    public Optional<String> urlFlag() {
        return Optional.ofNullable(url);
    }

    public Optional<String> apiKeyFlag() {
        return Optional.ofNullable(apiKey);
    }

    /** A flag wins over the environment. */
    public RestClient client(Map<String, String> variables) {
        Environment environment = new Environment(variables);
        Optional<String> address = urlFlag().or(() -> environment.text("CRONIQ_URL"));
        Optional<String> key = apiKeyFlag().or(() -> environment.secret("CRONIQ_API_KEY"));
        // The file gives both or neither, so it can send nobody's key elsewhere, and its own to no other server.
        Path local = Path.of(environment.text("CRONIQ_DATA_DIR").orElse(".data"), Local.FILE);
        if (address.isEmpty() && key.isEmpty() && Files.isReadable(local)) {
            try {
                Local quickstart = Json.MAPPER.readValue(local.toFile(), Local.class);
                return new RestClient(quickstart.url(), quickstart.apiKey(), Trust.from(variables));
            } catch (IOException e) {
                throw new SetupException("%s is damaged; delete it".formatted(local), e);
            }
        }
        return new RestClient(address.orElse(DEFAULT_URL), key.orElse(null), Trust.from(variables));
    }
}
