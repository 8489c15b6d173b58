package dev.croniq.cli.language;

import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.croniqfile.Diagnostic;
import dev.croniq.schedule.ScheduleException;
import java.nio.file.Path;
import java.util.List;

/** What the commands of the language share: where they write, and how a faulty file or schedule ends them. */
abstract class LanguageCommand extends SessionCommand {
    abstract int run();

    @Override
    public final Integer call() {
        try {
            return run();
        } catch (CroniqfileException e) {
            return fail(e);
        } catch (ScheduleException e) {
            return fail(String.valueOf(e.getMessage()));
        }
    }

    /** These commands run where a server's secrets are not. */
    final CroniqfileLoader loader() {
        return session.loader().with(CroniqfileLoader.Outside.OPTIONAL);
    }

    /** Names the lines that it had to pass over, since the answer may differ on the server. */
    final Croniqfile load(Path file) {
        Croniqfile loaded = loader().load(file);
        report(loaded.warnings().stream().filter(Diagnostic::isPassedOver).toList());
        return loaded;
    }

    final void report(List<Diagnostic> diagnostics) {
        diagnostics.forEach(diagnostic -> err().println(diagnostic.render()));
    }

    final int fail(CroniqfileException e) {
        report(e.diagnostics());
        int errors = e.errors().size();
        err().println(errors + (errors == 1 ? " error" : " errors"));
        return ExitCode.FAILED;
    }

    final int fail(String message) {
        err().println("error: " + message);
        return ExitCode.FAILED;
    }
}
