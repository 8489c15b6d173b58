package dev.croniq.cli.language;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.Settings;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.language.BlockChecker;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code croniq compile} */
@Command(name = "compile", description = "Print what a Croniqfile defines as JSON, with its secrets masked.")
public final class CompileCommand extends LanguageCommand {
    private record Output(
            Settings server,
            List<Job> jobs,
            List<ScheduleDefinition> schedules,
            List<CalendarDefinition> calendars,
            Map<String, Integer> concurrencyGroups,
            List<ShownBlock> pluginBlocks) {}

    private final Supplier<List<BlockChecker>> checkers;

    @Parameters(paramLabel = "FILE", arity = "0..1", defaultValue = "Croniqfile", description = "Default: Croniqfile.")
    Path file;

    public CompileCommand(Supplier<List<BlockChecker>> checkers) {
        this.checkers = checkers;
    }

    @Override
    int run() {
        Croniqfile croniqfile = load(file, checkers);
        report(croniqfile.warnings());
        Definitions definitions = croniqfile.maskedDefinitions();
        Output output = new Output(
                croniqfile.settings().masked(),
                definitions.jobs(),
                definitions.schedules(),
                definitions.calendars(),
                definitions.groups(),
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
        return OK;
    }
}
