package dev.croniq.cli.conformance;

import dev.croniq.cli.conformance.Conformance.Finding;
import dev.croniq.cli.conformance.Conformance.Verdict;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.ReportingCommand;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "conformance",
        description = "Check a runner of your own against the protocol's rules. It needs no server.")
public final class ConformanceCommand extends ReportingCommand {
    @Option(
            names = "--job",
            paramLabel = "KEY",
            description =
                    "The job to hand out. Its handler should log a line, and then wait for the metadata's sleep_ms. Default: conformance:job.")
    String jobKey = "conformance:job";

    @Option(
            names = "--patience",
            paramLabel = "SECONDS",
            description = "How long the runner has for each step. Default: 30.")
    int patience = 30;

    @Parameters(
            paramLabel = "COMMAND",
            arity = "1..*",
            description = "Starts the runner, which reads CRONIQ_SERVER_URL and CRONIQ_API_KEY. Put -- before it.")
    List<String> command = List.of();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (patience < 1) {
            throw mistake("--patience must be at least 1");
        }
        var setup = new Conformance.Setup(
                command, jobKey, Duration.ofSeconds(patience), Files.createTempDirectory("croniq-conformance"));
        List<Finding> findings;
        try {
            findings = Conformance.check(setup);
        } catch (IOException cannotStart) {
            throw mistake(String.valueOf(cannotStart.getMessage()));
        }
        show(
                Json.MAPPER.valueToTree(findings),
                new Table("")
                        .text("VERDICT", "verdict")
                        .text("THE RUNNER", "rule")
                        .text("DETAIL", "detail"));
        note("What the runner printed is in " + setup.output());
        return findings.stream().anyMatch(finding -> finding.verdict() == Verdict.FAILED)
                ? ExitCode.FAILED
                : ExitCode.OK;
    }
}
