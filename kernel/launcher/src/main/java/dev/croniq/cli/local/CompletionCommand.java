package dev.croniq.cli.local;

import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.Session;
import dev.croniq.cli.shared.SessionCommand;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** {@code croniq completion} */
@Command(name = "completion", description = "Print tab completion for bash and zsh: source <(croniq completion)")
public final class CompletionCommand extends SessionCommand {
    public CompletionCommand(Session session) {
        super(session);
    }

    @Override
    public Integer call() {
        out().println(AutoComplete.bash("croniq", spec.root().commandLine()));
        return ExitCode.OK;
    }
}
