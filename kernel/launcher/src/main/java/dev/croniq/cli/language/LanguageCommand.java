package dev.croniq.cli.language;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.croniqfile.Diagnostic;
import dev.croniq.plugin.language.LanguageExtension;
import dev.croniq.schedule.ScheduleException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What the commands of the language share: where they write, and how a faulty file or schedule ends them. */
abstract class LanguageCommand implements Callable<Integer> {
    static final int OK = 0;
    static final int FAULTY = 1;

    @Spec
    CommandSpec spec;

    abstract int run();

    @Override
    public final Integer call() {
        try {
            return run();
        } catch (CroniqfileException e) {
            report(e.diagnostics());
            int errors = e.errors().size();
            err().println(errors + (errors == 1 ? " error" : " errors"));
            return FAULTY;
        } catch (ScheduleException e) {
            return fail(String.valueOf(e.getMessage()));
        } finally {
            out().flush();
            err().flush();
        }
    }

    static Croniqfile load(Path file, Supplier<List<LanguageExtension>> checkers) {
        return new CroniqfileLoader(System.getenv(), checkers.get()).load(file);
    }

    final void report(List<Diagnostic> diagnostics) {
        diagnostics.forEach(diagnostic -> err().println(diagnostic.render()));
    }

    final int fail(String message) {
        err().println("error: " + message);
        return FAULTY;
    }

    final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    final PrintWriter err() {
        return spec.commandLine().getErr();
    }
}
