package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.operations.Grant;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a client or a team may reach on the machines. */
final class GrantOptions {
    @Option(
            names = "--grant-runners",
            paramLabel = "GLOB",
            split = ",",
            description = "Let it define commands and HTTP jobs, which go only to these runners.")
    @Nullable
    List<String> runners;

    @Option(
            names = "--grant-users",
            paramLabel = "GLOB",
            split = ",",
            description = "Its commands must run as one of these Unix users; '' allows any.")
    @Nullable
    List<String> users;

    @Option(
            names = "--grant-env",
            paramLabel = "GLOB",
            split = ",",
            description = "Let its sources read these variables of the server.")
    @Nullable
    List<String> env;

    @Option(
            names = "--grant-files",
            paramLabel = "GLOB",
            split = ",",
            description = "Let its sources read these files of the server.")
    @Nullable
    List<String> files;

    @Option(
            names = "--grant-channels",
            paramLabel = "GLOB",
            split = ",",
            description = "Let it send alerts to these: a channel's name, or KIND:TARGET.")
    @Nullable
    List<String> channels;

    Grant.Edit edit() {
        return new Grant.Edit(limit(runners), limit(users), limit(env), limit(files), limit(channels));
    }

    /** An option that is given as '' makes an empty list. */
    static @Nullable List<String> limit(@Nullable List<String> given) {
        return given == null
                ? null
                : given.stream().filter(item -> !item.isBlank()).toList();
    }

    static String cell(JsonNode holder) {
        return holder.path("grant")
                .propertyStream()
                .filter(part -> !part.getValue().isEmpty())
                .map(part -> part.getKey() + "=" + Table.text(part.getValue()))
                .collect(Collectors.joining(" "));
    }
}
