package dev.croniq.sources.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.PlanOptions;
import dev.croniq.cli.shared.Printable;
import dev.croniq.cli.shared.ReportingCommand;
import dev.croniq.croniqfile.Diagnostic;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Plan;
import java.io.Console;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that shows a plan, asks, and carries out that plan and no other. */
abstract class PlannedCommand extends ReportingCommand {

    static final class Options {
        @Mixin
        PlanOptions plan = new PlanOptions();

        @Option(
                names = {"-y", "--yes"},
                description = "Go ahead without asking. So does --plan.")
        boolean yes;
    }

    interface Call {
        JsonNode send(boolean dryRun, @Nullable String planId);
    }

    final int carryOut(Options options, Call call) {
        if (json && options.plan.markdown) {
            throw mistake("give --json or --markdown, not both");
        }
        try {
            return planAndApply(options, call);
        } catch (OperationException refusal) {
            if (refusal.details().get("errors") instanceof List<?> errors && !json) {
                report(errors.stream()
                        .map(one -> Json.MAPPER.convertValue(one, Diagnostic.class))
                        .map(one -> new Diagnostic(
                                one.severity(),
                                local(one.file()),
                                one.line(),
                                one.column(),
                                one.message(),
                                one.sourceLine(),
                                one.suggestion()))
                        .toList());
                return ExitCode.of(refusal);
            }
            if (json) {
                out().println(Json.write(refusal.body()));
            }
            throw refusal;
        }
    }

    /** The server knows a file by the path that it was sent with, which need not lead to it from here. */
    String local(String path) {
        return path;
    }

    private Plan withLocalPaths(Plan plan) {
        List<String> warnings = plan.warnings().stream()
                .map(warning -> warning.split("(?=:\\d+:\\d+: )", 2))
                .map(parts -> parts.length == 1 ? parts[0] : local(parts[0]) + parts[1])
                .toList();
        return new Plan(
                plan.id(),
                plan.source(),
                plan.applied(),
                plan.version(),
                plan.jobs(),
                plan.changes(),
                plan.unserved(),
                warnings);
    }

    final void report(List<Diagnostic> errors) {
        errors.forEach(error -> error.render().lines().map(Printable::line).forEach(err()::println));
        note("Nothing was changed.");
    }

    private int planAndApply(Options options, Call call) {
        PlanOptions how = options.plan;
        boolean asks = !how.dryRun && !options.yes && how.id == null;
        JsonNode answer = call.send(how.dryRun || asks, how.id);
        Plan plan = Json.MAPPER.convertValue(answer, Plan.class);
        if (how.id != null && !how.id.equals(plan.id())) {
            throw OperationException.conflict("plan_changed", "the files or the server have changed since that plan");
        }
        if (!json) {
            out().println(how.text(withLocalPaths(plan)));
            out().flush();
        }
        if (asks && !plan.changes().isEmpty() && !agrees()) {
            show(answer, () -> {});
            note("Nothing was changed. To go ahead without being asked, give --yes, or --plan " + plan.id());
            return ExitCode.FAILED;
        }
        JsonNode last = asks ? call.send(false, plan.id()) : answer;
        show(last, () -> {
            if (!how.dryRun) {
                say("The source '%s' is at version %s.".formatted(plan.source(), last.path("version")));
            }
        });
        return how.exit(!plan.changes().isEmpty());
    }

    private boolean agrees() {
        Console console = json ? null : System.console();
        String answer = console == null ? null : console.readLine("Go ahead? [y/N] ");
        return answer != null && answer.strip().matches("(?i)y(es)?");
    }
}
