package dev.croniq.cli.local;

import dev.croniq.cli.options.PasswordOption;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.LocalStore;
import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.cli.shared.StoreOptions;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "reset-password", description = "Set a user's password in the store, also while the server runs.")
public final class ResetPasswordCommand extends SessionCommand {
    @Option(names = "--username", paramLabel = "NAME", description = "Default: admin.")
    String username = "admin";

    @Option(names = "--reset-totp", description = "Also forget the user's authenticator app and recovery codes.")
    boolean resetTotp;

    @Mixin
    PasswordOption password;

    @Mixin
    StoreOptions store;

    @Override
    public Integer call() {
        try (LocalStore open = store.openExisting(session, err())) {
            Optional<String> given = password.read();
            String chosen =
                    open.accounts().resetPassword(username, given.orElse(null)).await();
            out().println("'%s' has a new password, and is signed out everywhere.".formatted(username));
            out().println("If passwords are off, or the user comes through single sign-on, it works for one hour.");
            if (resetTotp) {
                open.accounts().resetTotp(username).await();
                out().println("Two-step sign-in is reset.");
            }
            if (given.isEmpty()) {
                out().println("Password (shown only now): " + chosen);
            }
        }
        return ExitCode.OK;
    }
}
