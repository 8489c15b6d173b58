package dev.croniq.cli.language;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.plugin.language.LanguageExtension;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code croniq validate} */
@Command(name = "validate", description = "Check a Croniqfile and its imports, and list every error.")
public final class ValidateCommand extends LanguageCommand {
    private final Supplier<List<LanguageExtension>> checkers;

    @Parameters(paramLabel = "FILE", arity = "0..1", defaultValue = "Croniqfile", description = "Default: Croniqfile.")
    Path file;

    public ValidateCommand(Supplier<List<LanguageExtension>> checkers) {
        this.checkers = checkers;
    }

    @Override
    int run() {
        Croniqfile croniqfile = load(file, checkers);
        report(croniqfile.warnings());
        out().println("ok: " + croniqfile.definitions().jobs().size() + " job(s), 0 errors");
        return OK;
    }
}
