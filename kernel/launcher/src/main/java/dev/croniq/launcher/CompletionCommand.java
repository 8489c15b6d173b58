package dev.croniq.launcher;

import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.SessionCommand;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(name = "completion", description = "Print tab completion for bash and zsh: source <(croniq completion)")
final class CompletionCommand extends SessionCommand {
    @Override
    public Integer call() {
        out().println(AutoComplete.bash("croniq", spec.root().commandLine()));
        return ExitCode.OK;
    }
}
