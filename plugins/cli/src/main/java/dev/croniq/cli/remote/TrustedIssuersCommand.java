package dev.croniq.cli.remote;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.operations.TrustedIssuers;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "trusted-issuers",
        description = "Let the tokens of CI jobs stand for an API client, with no stored key.")
public final class TrustedIssuersCommand extends RemoteCommand {
    private static final String RULES = "/v1/trusted-issuers";
    private static final String GITHUB = "https://token.actions.githubusercontent.com";

    @Override
    public Integer call() {
        return show(
                get(RULES),
                new Table("No issuer is trusted.")
                        .text("ID", "rule_id")
                        .column("CLIENT", Names.cell(json ? Map.of() : Names.ofAccounts(api()), "client_id"))
                        .text("ISSUER", "issuer")
                        .text("AUDIENCE", "audience")
                        .column(
                                "CLAIMS",
                                rule -> rule.path("claims")
                                        .propertyStream()
                                        .map(one -> one.getKey() + "="
                                                + one.getValue().asText())
                                        .collect(Collectors.joining(" ")))
                        .time("LAST USED", "last_used_at"));
    }

    @Command(name = "create", description = "Add a rule.")
    int create(
            @Option(names = "--client", paramLabel = "CLIENT", required = true, description = "Its id or name.")
                    String client,
            @Option(
                            names = "--claim",
                            paramLabel = "NAME=GLOB",
                            required = true,
                            description = "What a token must say. Repeat it for more.")
                    Map<String, String> claims,
            @Option(
                            names = "--issuer",
                            paramLabel = "URL",
                            defaultValue = GITHUB,
                            description = "Default: that of GitHub Actions.")
                    String issuer,
            @Option(names = "--audience", paramLabel = "TEXT", description = "Default: the server's address.") @Nullable
                    String audience) {
        JsonNode rule = api().post(
                        RULES,
                        new TrustedIssuers.Create(
                                ApiClientsCommand.idOf(api(), client),
                                issuer,
                                requireNonNullElse(audience, api().url()),
                                claims));
        return show(
                rule,
                Table.fill("Created the rule {rule_id}, for tokens of {issuer} with the audience {audience}", rule));
    }

    @Command(name = "delete", description = "Delete a rule. Its tokens stop working at once.")
    int delete(@Parameters(paramLabel = "ID") String word) {
        String id = Names.idOf(api(), RULES, "rule_id", "rule_id", word);
        return show(delete(RULES + "/%s", id), "Deleted " + id);
    }
}
