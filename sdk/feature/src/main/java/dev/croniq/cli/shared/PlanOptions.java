package dev.croniq.cli.shared;

import dev.croniq.plugin.operations.Plan;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the commands that show a plan share. */
public final class PlanOptions {
    @Option(names = "--dry-run", description = "Only show the plan.")
    public boolean dryRun;

    @Option(names = "--plan", paramLabel = "ID", description = "Go ahead only if this is still the plan.")
    public @Nullable String id;

    @Option(names = "--markdown", description = "Print the plan for a pull request.")
    public boolean markdown;

    @Option(names = "--exit-code", description = "With --dry-run, exit with 6 if something would change.")
    public boolean exitCode;

    public String text(Plan plan) {
        return markdown ? PlanText.markdown(plan) : PlanText.plain(plan);
    }

    public int exit(boolean changes) {
        return exitCode && dryRun && changes ? ExitCode.WOULD_CHANGE : ExitCode.OK;
    }
}
