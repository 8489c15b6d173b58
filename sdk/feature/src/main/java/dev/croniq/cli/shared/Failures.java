package dev.croniq.cli.shared;

import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.StoreException;
import dev.croniq.plugin.language.Suggestions;
import dev.croniq.plugin.model.Secrets;
import java.io.PrintWriter;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what went wrong into one line and an exit code. Only a fault of Croniq's own gets a stack trace. */
public final class Failures {
    private Failures() {}

    public static int usage(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        PrintWriter err = command.getErr();
        if (mistake instanceof UnmatchedArgumentException unmatched && !unmatched.isUnknownOption()) {
            // The rest is left out, since it may hold a password.
            String word = unmatched.getUnmatched().get(0);
            Set<String> known = command.getSubcommands().keySet();
            print(
                    known.isEmpty()
                            ? "unexpected argument '%s'".formatted(word)
                            : "there is no command '%s'; %s".formatted(word, Suggestions.among(word, known)),
                    err);
            // The usual commands come from one plugin, which gives both of these a doctor.
            if (command.getCommandName().matches("croniq|server") && !known.contains("doctor")) {
                err.println("Almost every command " + ProvidedBy.Missing.advice(SessionCommand.class));
            }
        } else if (mistake instanceof UnmatchedArgumentException unmatched) {
            String word = unmatched.getUnmatched().get(0).replaceFirst("=.*", "");
            Set<String> known = command.getCommandSpec().optionsMap().keySet();
            print("there is no option '%s'; %s".formatted(word, Suggestions.among(word, known)), err);
        } else {
            print(String.valueOf(mistake.getMessage()), err);
        }
        err.println("See: " + command.getCommandSpec().qualifiedName() + " --help");
        return ExitCode.USAGE;
    }

    public static int report(Exception failure, PrintWriter err) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SetupException || cause instanceof CroniqfileException) {
                print(String.valueOf(cause.getMessage()), err);
                return ExitCode.FAILED;
            }
            if (cause instanceof OperationException refusal) {
                print(refusal.getMessage(), err);
                return ExitCode.of(refusal);
            }
            if (cause instanceof StoreException) {
                print("the store failed: " + cause.getMessage(), err);
                return ExitCode.UNAVAILABLE;
            }
        }
        err.println("error: Croniq failed unexpectedly; please report this");
        failure.printStackTrace(err);
        return ExitCode.INTERNAL;
    }

    private static void print(String message, PrintWriter err) {
        err.println("error: " + Printable.line(Secrets.maskUrls(message)));
    }
}
