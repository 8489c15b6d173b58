package dev.croniq.cli.local;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.cli.options.PasswordOption;
import dev.croniq.cli.options.ScopeConverter;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.LocalStore;
import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.cli.shared.StoreOptions;
import dev.croniq.feature.LocalAccounts;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.operations.Scope;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        description = {
            "Create the store and its first admin.",
            "With --api-key or --scopes, also create the API client 'default', with that key or a random one."
        })
public final class InitCommand extends SessionCommand {
    @Mixin
    StoreOptions store;

    @Option(names = "--username", paramLabel = "NAME", description = "Default: admin.")
    String username = "admin";

    @Mixin
    PasswordOption password;

    @Option(
            names = "--scopes",
            paramLabel = "SCOPE",
            split = ",",
            converter = ScopeConverter.class,
            description = "What the key may do. Default: admin.")
    @Nullable
    List<Scope> scopes;

    @Override
    public Integer call() {
        try (LocalStore open = store.open(session, err(), LocalStore.Opener::openStore)) {
            LocalAccounts accounts = open.accounts();
            Optional<String> key = session.connection().apiKeyFlag();
            // Each part is made if it is missing, so that a run that was refused halfway can be repeated.
            boolean needsAdmin = !accounts.hasUsers().await();
            boolean needsClient = (key.isPresent() || scopes != null)
                    && !accounts.hasDefaultClient().await();
            if (!needsAdmin && !needsClient) {
                throw new SetupException(
                        "this store is set up already, and nothing was changed; `croniq reset-password` sets a new password");
            }
            if (needsAdmin) {
                createAdmin(accounts);
            } else {
                out().println("The store has its admin already, whose password stays as it is.");
            }
            if (needsClient) {
                createClient(accounts, key);
            } else if (key.isPresent() || scopes != null) {
                out().println("The store has a client 'default' already, whose key and scopes stay as they are.");
            }
            if (!needsClient) {
                out().println("Once the server runs, `croniq login` signs you in, and keeps a key for your commands.");
            }
        }
        return ExitCode.OK;
    }

    private void createAdmin(LocalAccounts accounts) {
        Optional<String> given = password.read();
        String chosen = accounts.createAdmin(username, given.orElse(null)).await();
        out().println("Created the admin '%s'.".formatted(username));
        if (given.isEmpty()) {
            out().println("Password (shown only now): " + chosen);
        }
    }

    private void createClient(LocalAccounts accounts, Optional<String> givenKey) {
        List<Scope> granted = requireNonNullElse(scopes, List.of(Scope.ADMIN));
        String key =
                accounts.createDefaultClient(givenKey.orElse(null), granted).await();
        out().println("Created the API client 'default' with the scopes %s.".formatted(granted));
        if (givenKey.isEmpty()) {
            out().println("API key (shown only now): " + key);
        }
    }
}
