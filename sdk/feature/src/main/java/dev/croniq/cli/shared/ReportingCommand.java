package dev.croniq.cli.shared;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** A command that answers people in words and tables, and scripts in JSON. */
public abstract class ReportingCommand extends SessionCommand {
    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print JSON, as the API gives it.")
    protected boolean json;

    protected final int show(JsonNode answer, Runnable forPeople) {
        if (json) {
            out().println(answer.isMissingNode() ? "{}" : Json.write(answer));
        } else {
            forPeople.run();
        }
        return ExitCode.OK;
    }

    protected final int show(JsonNode rows, Table table) {
        return show(rows, () -> table.print(rows, out()));
    }

    protected final int show(JsonNode answer, String line) {
        return show(answer, () -> say(line));
    }

    protected final void say(String line) {
        out().println(Printable.line(line));
    }

    /** For what is no part of the answer. */
    protected final void note(String line) {
        err().println(Printable.line(line));
    }

    protected final void sayFindings(JsonNode findings) {
        if (!needAttention(findings)) {
            say("Nothing needs attention.");
        }
        for (JsonNode finding : findings) {
            say(Table.fill("{severity}: {title}", finding));
            for (JsonNode one : finding.path("cases")) {
                say("    - " + (one.hasNonNull("job_key") ? Table.fill("{job_key}: ", one) : "")
                        + one.path("detail").asText()
                        + (one.hasNonNull("since") ? Table.fill(" (since {since:time})", one) : ""));
            }
            int more = finding.path("count").asInt() - finding.path("cases").size();
            if (more > 0) {
                say("    - and %d more".formatted(more));
            }
            say("    " + finding.path("remedy").asText());
        }
    }

    protected static boolean needAttention(JsonNode findings) {
        return findings.valueStream()
                .anyMatch(finding -> !finding.path("severity").asText().equals("info"));
    }
}
