package dev.croniq.plugin.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.croniq.plugin.Json;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the shell runner executes. Its JSON is what runners read from the metadata key {@value #METADATA_KEY}.
 *
 * @param command for the kind {@code shell}
 * @param argv for the kind {@code exec}
 * @param successCodes exit codes that count as success; none means 0 alone
 * @param envFile a file on the runner's host with further variables, which are all secret
 * @param umask in octal
 * @param memoryLimit for all of its processes together, such as {@code 512MiB}
 * @param url for the kind {@code http}, as are all that follow
 * @param method null means GET, or POST if there is a body
 * @param expectStatus statuses that count as success; none means any 2xx
 */
@RecordBuilder
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Command(
        Kind kind,
        @Nullable String command,
        @Nullable List<String> argv,
        @Nullable String workdir,
        @Nullable String user,
        @Nullable Map<String, String> env,
        @Nullable String stdin,
        @Nullable String shell,
        @Nullable List<Integer> successCodes,
        @Nullable String envFile,
        @Nullable Integer nice,
        @Nullable String umask,
        @Nullable String memoryLimit,
        @Nullable String url,
        @Nullable String method,
        @Nullable Map<String, String> headers,
        @Nullable String body,
        @Nullable List<Integer> expectStatus)
        implements CommandBuilder.With {

    public static final String METADATA_KEY = "__runner_exec";

    /** For a runner that masks: a JSON array of the texts to hide in what the attempt reports. */
    public static final String SECRETS_KEY = "__secrets";

    public enum Kind {
        SHELL,
        EXEC,
        HTTP
    }

    public static Command shell(String command) {
        return CommandBuilder.builder().kind(Kind.SHELL).command(command).build();
    }

    /** The names of those of its settings that the first runners did not know. */
    public List<String> laterSettings() {
        return Stream.of(
                        envFile == null ? null : "env_file",
                        nice == null ? null : "nice",
                        umask == null ? null : "umask",
                        memoryLimit == null ? null : "memory_limit")
                .filter(Objects::nonNull)
                .toList();
    }

    /**
     * What a runner is sent. The first ones ignore a setting that they do not know. So a command that has one stands in
     * the field {@code instead} of a command that fails.
     */
    public String forRunner() {
        List<String> later = laterSettings();
        if (later.isEmpty()) {
            return Json.write(this);
        }
        String refusal = "echo 'the command was not run: this runner is too old for its %s, so upgrade it' >&2; exit 1"
                .formatted(String.join(" and ", later));
        return Json.write(Map.of("kind", Kind.SHELL, "command", refusal, "instead", this));
    }

    /** Every text of it that may hold a secret. */
    public List<String> texts() {
        List<String> texts = new ArrayList<>();
        Stream.of(command, stdin, url, body).filter(Objects::nonNull).forEach(texts::add);
        Optional.ofNullable(argv).ifPresent(texts::addAll);
        Optional.ofNullable(env).map(Map::values).ifPresent(texts::addAll);
        Optional.ofNullable(headers).map(Map::values).ifPresent(texts::addAll);
        return texts;
    }
}
