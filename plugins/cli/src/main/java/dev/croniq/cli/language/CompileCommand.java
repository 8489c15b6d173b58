package dev.croniq.cli.language;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.Settings;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "compile", description = "Print what a Croniqfile defines as JSON, with its secrets masked.")
public final class CompileCommand extends LanguageCommand {
    private record Output(
            Settings server,
            List<Job> jobs,
            List<ScheduleDefinition> schedules,
            List<CalendarDefinition> calendars,
            Map<String, Integer> concurrencyGroups,
            List<AlertRule> alertRules,
            Map<String, String> alertChannels,
            List<ShownBlock> pluginBlocks) {}

    @Parameters(paramLabel = "FILE", arity = "0..1", defaultValue = "Croniqfile", description = "Default: Croniqfile.")
    Path file;

    @Override
    int run() {
        Croniqfile croniqfile = loader().load(file);
        report(croniqfile.warnings());
        Definitions definitions = croniqfile.maskedDefinitions();
        Output output = new Output(
                croniqfile.settings().masked(),
                definitions.jobs(),
                definitions.schedules(),
                definitions.calendars(),
                definitions.groups(),
                definitions.alertRules(),
                croniqfile.channels().stream()
                        .collect(Collectors.toMap(Channel::name, Channel::kind, (a, b) -> a, TreeMap::new)),
                ShownBlock.of(croniqfile.blocks()));
        try {
            Json.MAPPER
                    .writerWithDefaultPrettyPrinter()
                    .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                    .writeValue(out(), output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out().println();
        return ExitCode.OK;
    }
}
