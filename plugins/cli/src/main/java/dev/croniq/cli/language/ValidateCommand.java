package dev.croniq.cli.language;

import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.Printable;
import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.runner.common.Glob;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "validate", description = "Check a Croniqfile and its imports, and list every error.")
public final class ValidateCommand extends LanguageCommand {
    @Parameters(paramLabel = "FILE", arity = "0..1", defaultValue = "Croniqfile", description = "Default: Croniqfile.")
    Path file;

    @Option(names = "--no-secrets", description = "Check all but the values of {env.NAME} and {file.PATH}, as in CI.")
    boolean noSecrets;

    @Override
    int run() {
        Croniqfile croniqfile = session.loader()
                .with(noSecrets ? CroniqfileLoader.Outside.UNREAD : CroniqfileLoader.Outside.REQUIRED)
                .load(file);
        report(croniqfile.warnings());
        warnOfUnheardJobs(croniqfile);
        warnOfIdleGlobs(croniqfile.definitions());
        out().println("ok: " + croniqfile.definitions().jobs().size() + " job(s), 0 errors");
        return ExitCode.OK;
    }

    /** These are no warnings of the file, since a server may have more jobs, and a hook, than the file shows. */
    private void warnOfUnheardJobs(Croniqfile croniqfile) {
        Definitions file = croniqfile.definitions();
        List<String> unheard = AlertRule.unheard(file.alertRules(), file.jobs().stream());
        if (unheard.isEmpty()) {
            return;
        }
        if (croniqfile.channels().isEmpty()) {
            err().println("note: there is no alert channel, so nobody is told when a job fails");
            return;
        }
        err().println(Printable.line("warning: nobody is told when these jobs fail: " + String.join(", ", unheard)));
        err().println("  add a job_failed rule that covers them, or a channel that keeps the default rule");
    }

    private void warnOfIdleGlobs(Definitions file) {
        List<String> keys = file.jobs().stream().map(Job::key).toList();
        for (AlertRule rule : keys.isEmpty() ? List.<AlertRule>of() : file.alertRules()) {
            rule.jobKeys().stream()
                    .flatMap(list -> Glob.unmatched(list, keys).stream())
                    .forEach(idle -> err().println(Printable.line(
                            "warning: in the rule %s, '%s' matches no job of this file".formatted(rule.name(), idle))));
        }
    }
}
