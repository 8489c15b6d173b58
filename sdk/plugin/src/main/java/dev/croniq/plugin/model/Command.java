package dev.croniq.plugin.model;

import com.fasterxml.jackson.annotation.JsonInclude;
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
