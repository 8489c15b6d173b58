package dev.croniq.cli.local;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.LocalStore;
import dev.croniq.cli.shared.ReportingCommand;
import dev.croniq.cli.shared.StoreOptions;
import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.feature.Issuers;
import dev.croniq.feature.LocalAccounts;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.cli.RestClient;
import dev.croniq.plugin.operations.Attention.Finding;
import dev.croniq.plugin.operations.Attention.Severity;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code croniq doctor}, and {@code croniq server doctor} */
public abstract class DoctorCommand extends ReportingCommand {
    private static final long LOW_DISK_BYTES = 200L << 20;

    @Option(names = "--strict", description = "Exit with 1 on a warning too, and not only on a critical finding.")
    boolean strict;

    final int report(List<Finding> findings) {
        JsonNode gravestFirst = Json.MAPPER.valueToTree(findings.stream()
                .sorted(Comparator.comparing(Finding::severity))
                .toList());
        show(gravestFirst, () -> sayFindings(gravestFirst));
        Severity bound = strict ? Severity.WARNING : Severity.CRITICAL;
        return findings.stream().anyMatch(finding -> finding.severity().compareTo(bound) <= 0)
                ? ExitCode.FAILED
                : ExitCode.OK;
    }

    /** Takes the steps that a start takes, short of listening and firing. */
    final List<Finding> examine(LocalStore.Opener opener) {
        List<Finding> findings = new ArrayList<>();
        LocalStore.Opener builder = opener.onConfigured(configuration -> configuration
                .current()
                .warnings()
                .forEach(warning -> findings.add(Finding.of(
                        "croniqfile_warnings",
                        Severity.INFO,
                        "The Croniqfile may not say what was meant",
                        warning.summary(),
                        "Run croniq validate for the details."))));
        try (LocalStore open = builder.readStore()) {
            examineAccounts(open, findings);
            open.unreadable()
                    .forEach(record -> findings.add(Finding.of(
                            "unreadable",
                            Severity.CRITICAL,
                            "A stored record cannot be read",
                            record.place() + ": " + record.cause(),
                            "Mend or replace it, as the manual's page on operations says.")));
            Path folder = open.dataDirectory();
            long free = folder.toFile().getUsableSpace();
            if (Files.exists(folder) && free < LOW_DISK_BYTES) {
                findings.add(Finding.of(
                        "low_disk",
                        Severity.WARNING,
                        "The disk is nearly full",
                        "%d MiB are free for %s.".formatted(free >> 20, folder),
                        "Free some space, or shorten execution_retention."));
            }
        } catch (OperationException noStore) {
            findings.add(Finding.of(
                    "no_store",
                    Severity.WARNING,
                    "There is no store here",
                    noStore.getMessage(),
                    "A server would start with an empty one."));
        } catch (CroniqfileException e) {
            findings.add(faulty(e));
        } catch (SetupException e) {
            findings.add(Finding.of(
                    "setup",
                    Severity.CRITICAL,
                    "A server could not start",
                    String.valueOf(e.getMessage()),
                    "Mend that, and run croniq doctor again."));
        }
        return findings;
    }

    static Finding faulty(CroniqfileException e) {
        return Finding.of(
                "croniqfile_errors",
                Severity.CRITICAL,
                "The Croniqfile has errors",
                e.getMessage(),
                "Run croniq validate to see them all.");
    }

    private static void examineAccounts(LocalStore open, List<Finding> findings) {
        String title = "Nobody can sign in";
        try {
            List<String> unknown = Issuers.unknownTeams(
                    open.configuration().current().blocks(),
                    open.accounts().teamNames().await());
            if (!unknown.isEmpty()) {
                findings.add(Finding.of(
                        "unknown_teams",
                        Severity.WARNING,
                        "Groups of single sign-on lead to no team",
                        String.join("; ", unknown),
                        "Mend the name in the oidc block, or create the team."));
            }
            if (!open.accounts().hasUsers().await()) {
                findings.add(
                        Finding.of("no_admin", Severity.WARNING, title, "The store has no user.", "Run croniq init."));
            }

        } catch (SetupException noPlugin) {
            findings.add(Finding.of(
                    "no_accounts",
                    Severity.WARNING,
                    title,
                    "A server starts and fires, but checking a password or key "
                            + ProvidedBy.Missing.advice(LocalAccounts.Provider.class),
                    "Add it, unless a plugin of your own checks credentials."));
        }
    }

    @Command(
            name = "doctor",
            description = "Check the Croniqfile, plugins and store here and, given an API key, the running server.")
    public static final class Full extends DoctorCommand {
        @Mixin
        StoreOptions store;

        @Override
        public Integer call() {
            List<Finding> findings = examineWithoutSecrets();
            RestClient api = session.client();
            if (!api.hasKey()) {
                note("With no API key, the running server was not asked.");
                return report(findings);
            }
            try {
                List<Finding> live = new ArrayList<>();
                api.get("/v1/attention?limit=200")
                        .forEach(one -> live.add(Json.MAPPER.convertValue(one, Finding.class)));
                // The server may be on another machine, and says some things itself.
                findings.removeIf(local -> local.id().equals("no_store")
                        || live.stream().anyMatch(same -> same.id().equals(local.id())));
                findings.addAll(live);
            } catch (OperationException refusal) {
                findings.add(Finding.of(
                        "server_unchecked",
                        Severity.WARNING,
                        "The running server could not be checked",
                        refusal.getMessage(),
                        "It must be running with the plugin insights, and the key needs the scope executions:read."));
            }
            return report(findings);
        }

        /** Whoever asks seldom has the server's environment, so a value that is missing here is no error. */
        private List<Finding> examineWithoutSecrets() {
            List<Finding> findings = examine(store.opener(session));
            Finding errors = findings.stream()
                    .filter(one -> one.id().equals("croniqfile_errors"))
                    .findAny()
                    .orElse(null);
            Path file = store.croniqfile(session).orElse(null);
            if (errors == null || file == null) {
                return findings;
            }
            try {
                Croniqfile loaded =
                        session.loader().with(CroniqfileLoader.Outside.OPTIONAL).load(file);
                Optional<LocalStore.Opener> opener = store.opener(session, file, loaded.settings());
                findings = opener.map(this::examine).orElseGet(ArrayList::new);
                findings.add(Finding.of(
                        "values_unchecked",
                        Severity.WARNING,
                        "Some placeholders of the Croniqfile have no value here",
                        opener.isPresent() ? "All else was checked." : "They name the store, so that was not checked.",
                        "The server needs them. In its environment, croniq server doctor checks them."));
                return findings;
            } catch (CroniqfileException e) {
                return new ArrayList<>(List.of(faulty(e)));
            }
        }
    }

    @Command(name = "doctor", description = "Check the Croniqfile, plugins and store, without starting.")
    public static final class Offline extends DoctorCommand {
        @Override
        public Integer call() {
            var ofServer = requireNonNull(spec.parent().mixins().get("store"));
            return report(examine(((StoreOptions) ofServer.userObject()).opener(session)));
        }
    }
}
