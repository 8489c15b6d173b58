package dev.croniq.cli.local;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.LocalStore;
import dev.croniq.cli.shared.ReportingCommand;
import dev.croniq.cli.shared.StoreOptions;
import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.cli.RestClient;
import dev.croniq.plugin.operations.Server.Finding;
import dev.croniq.plugin.operations.Server.Severity;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code croniq doctor}, and {@code croniq server doctor} */
public abstract class DoctorCommand extends ReportingCommand {
    private static final long LOW_DISK_BYTES = 200L << 20;

    final int report(List<Finding> findings) {
        JsonNode gravestFirst = Json.MAPPER.valueToTree(findings.stream()
                .sorted(Comparator.comparing(Finding::severity))
                .toList());
        show(gravestFirst, () -> sayFindings(gravestFirst));
        return findings.stream().anyMatch(finding -> finding.severity() == Severity.CRITICAL)
                ? ExitCode.FAILED
                : ExitCode.OK;
    }

    /** Takes the steps that a start takes, short of listening and firing. */
    final List<Finding> examine(StoreOptions store) {
        List<Finding> findings = new ArrayList<>();
        LocalStore.Opener builder = store.opener(session)
                .onConfigured(configuration -> configuration
                        .current()
                        .warnings()
                        .forEach(warning -> findings.add(new Finding(
                                "croniqfile_warnings",
                                Severity.INFO,
                                "The Croniqfile may not say what was meant",
                                warning.summary(),
                                "Run croniq validate for the details."))));
        try (LocalStore open = builder.readStore()) {
            if (!open.accounts().hasUsers().await()) {
                findings.add(new Finding(
                        "no_admin",
                        Severity.WARNING,
                        "Nobody can sign in",
                        "The store has no user.",
                        "Run croniq init."));
            }
            open.unreadable()
                    .forEach(record -> findings.add(new Finding(
                            "unreadable",
                            Severity.CRITICAL,
                            "A stored record cannot be read",
                            record.place() + ": " + record.cause(),
                            "Mend or replace it, as the manual's page on operations says.")));
            Path folder = open.dataDirectory();
            long free = folder.toFile().getUsableSpace();
            if (Files.exists(folder) && free < LOW_DISK_BYTES) {
                findings.add(new Finding(
                        "low_disk",
                        Severity.WARNING,
                        "The disk is nearly full",
                        "%d MiB are free for %s.".formatted(free >> 20, folder),
                        "Free some space, or shorten execution_retention."));
            }
        } catch (OperationException noStore) {
            findings.add(new Finding(
                    "no_store",
                    Severity.WARNING,
                    "There is no store here",
                    noStore.getMessage(),
                    "A server would start with an empty one."));
        } catch (CroniqfileException e) {
            findings.add(new Finding(
                    "croniqfile_errors",
                    Severity.CRITICAL,
                    "The Croniqfile has errors",
                    e.getMessage(),
                    "Run croniq validate to see them all."));
        } catch (SetupException e) {
            findings.add(new Finding(
                    "setup",
                    Severity.CRITICAL,
                    "A server could not start",
                    String.valueOf(e.getMessage()),
                    "Mend that, and run croniq doctor again."));
        }
        return findings;
    }

    @Command(
            name = "doctor",
            description = "Check the Croniqfile, plugins and store here and, given an API key, the running server.")
    public static final class Full extends DoctorCommand {
        @Mixin
        StoreOptions store;

        @Override
        public Integer call() {
            List<Finding> findings = examine(store);
            RestClient api = session.client();
            if (!api.hasKey()) {
                note("With no API key, the running server was not asked.");
                return report(findings);
            }
            try {
                List<Finding> live = new ArrayList<>();
                api.get("/v1/system/diagnostics")
                        .forEach(one -> live.add(Json.MAPPER.convertValue(one, Finding.class)));
                // The server may be on another machine, and says some things itself.
                findings.removeIf(local -> local.id().equals("no_store")
                        || live.stream().anyMatch(same -> same.id().equals(local.id())));
                findings.addAll(live);
            } catch (OperationException refusal) {
                findings.add(new Finding(
                        "server_unchecked",
                        Severity.WARNING,
                        "The running server could not be checked",
                        refusal.getMessage(),
                        "Start it, and use a key with the scope admin."));
            }
            return report(findings);
        }
    }

    @Command(name = "doctor", description = "Check the Croniqfile, plugins and store, without starting.")
    public static final class Offline extends DoctorCommand {
        @Override
        public Integer call() {
            var ofServer = requireNonNull(spec.parent().mixins().get("store"));
            return report(examine((StoreOptions) ofServer.userObject()));
        }
    }
}
