package dev.croniq.launcher;

import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.SessionCommand;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.UnmatchedArgumentException;

/** {@code croniq help}. The one in picocli has a {@code --help} that clashes with the inherited one. */
@Command(name = "help", description = "Show a command's options.")
final class HelpCommand extends SessionCommand {
    @Parameters(paramLabel = "COMMAND")
    List<String> names = new ArrayList<>();

    @Override
    public Integer call() {
        CommandLine command = spec.root().commandLine();
        for (String name : names) {
            CommandLine above = command;
            command = above.getSubcommands().get(name);
            if (command == null) {
                throw new UnmatchedArgumentException(above, List.of(name));
            }
        }
        command.usage(out());
        return ExitCode.OK;
    }
}
