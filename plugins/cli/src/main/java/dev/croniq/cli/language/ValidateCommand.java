package dev.croniq.cli.language;

import dev.croniq.cli.shared.ExitCode;
import dev.croniq.croniqfile.Croniqfile;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "validate", description = "Check a Croniqfile and its imports, and list every error.")
public final class ValidateCommand extends LanguageCommand {
    @Parameters(paramLabel = "FILE", arity = "0..1", defaultValue = "Croniqfile", description = "Default: Croniqfile.")
    Path file;

    @Override
    int run() {
        Croniqfile croniqfile = load(file);
        report(croniqfile.warnings());
        out().println("ok: " + croniqfile.definitions().jobs().size() + " job(s), 0 errors");
        return ExitCode.OK;
    }
}
