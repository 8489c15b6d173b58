package dev.croniq.cli;

import dev.croniq.cli.language.CompileCommand;
import dev.croniq.cli.language.ConvertCommand;
import dev.croniq.cli.language.DiffCommand;
import dev.croniq.cli.language.FmtCommand;
import dev.croniq.cli.language.NextCommand;
import dev.croniq.cli.language.ValidateCommand;
import dev.croniq.cli.local.InitCommand;
import dev.croniq.cli.local.RunnerCommand;
import dev.croniq.cli.local.ServerCommand;
import dev.croniq.cli.shared.Session;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine;

/** The commands that need no plugin, in the order of the help. */
enum Builtin {
    INIT,
    SERVER,
    RUNNER,
    VALIDATE,
    FMT,
    COMPILE,
    DIFF,
    CONVERT,
    NEXT,
    HELP;

    static Optional<Builtin> named(String word) {
        for (Builtin builtin : values()) {
            if (builtin.name().toLowerCase(Locale.ROOT).replace('_', '-').equals(word)) {
                return Optional.of(builtin);
            }
        }
        return Optional.empty();
    }

    boolean listsAll() {
        return this == HELP;
    }

    Object create(Session session) {
        return switch (this) {
            case INIT -> new InitCommand(session);
            case SERVER -> new ServerCommand(session);
            case RUNNER -> new RunnerCommand(session);
            case VALIDATE -> new ValidateCommand(session::checkers);
            case FMT -> new FmtCommand();
            case COMPILE -> new CompileCommand(session::checkers);
            case DIFF -> new DiffCommand(session::checkers);
            case CONVERT -> new ConvertCommand();
            case NEXT -> new NextCommand(session::checkers);
            case HELP -> new CommandLine.HelpCommand();
        };
    }
}
