package dev.croniq.accounts;

import dev.croniq.feature.Host;
import dev.croniq.feature.Issuers;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.operations.OwnSignIns;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Which ways of signing in are open. It reads the Croniqfile in force, so a reload counts; a variable wins over that. */
final class SignInPolicy {
    private final Host host;
    private @Nullable Issuers issuers;

    SignInPolicy(Host host) {
        this.host = host;
    }

    /** Stops a start whose settings are wrong. */
    void check() {
        totpRequired();
        boolean passwords = passwords();
        if (readSingleSignOn().isEmpty() && !passwords) {
            LoggerFactory.getLogger(SignInPolicy.class)
                    .warn(
                            "Passwords are off and there is no single sign-on, so people get in only after `croniq reset-password`");
        }
    }

    boolean passwords() {
        return host.settings()
                .flag("CRONIQ_PASSWORD_LOGIN_ENABLED")
                .orElseGet(() -> AuthBlock.rulesIn(blocks()).passwords());
    }

    void requirePasswords() {
        if (!passwords()) {
            throw passwordsOff();
        }
    }

    static OperationException passwordsOff() {
        return new OperationException(
                403,
                "passwords_off",
                "passwords are switched off here; in an emergency, `croniq reset-password` on the server gives one that works for an hour");
    }

    boolean totpRequired() {
        return host.settings()
                .flag("CRONIQ_REQUIRE_TOTP")
                .orElseGet(() -> AuthBlock.rulesIn(blocks()).totpRequired());
    }

    /** Whether a sign-in that began in this way may go on. */
    boolean allows(OwnSignIns.Method method) {
        return switch (method) {
            case PASSWORD -> passwords() && !totpRequired();
            case TOTP -> passwords();
            case OIDC -> wantsSingleSignOn();
            case RESCUE -> true;
        };
    }

    boolean wantsSingleSignOn() {
        return blocks().stream().anyMatch(block -> block.keyword().equals("oidc"))
                || host.settings().variables().keySet().stream()
                        .anyMatch(name -> name.startsWith("CRONIQ_OIDC_")
                                && host.settings().text(name).isPresent());
    }

    /** A reload can leave it set up in part, which is then a 503. */
    Issuers.SingleSignOn singleSignOn() {
        try {
            return readSingleSignOn()
                    .orElseThrow(() -> new OperationException(404, "not_found", "single sign-on is not set up"));
        } catch (SetupException e) {
            throw OperationException.unavailable(String.valueOf(e.getMessage()));
        }
    }

    /** Whether the user's next sign-in sets their role and teams anew. */
    boolean followsGroups(StoredUser user) {
        try {
            return user.proofs().identity() != null
                    && readSingleSignOn()
                            .filter(Issuers.SingleSignOn::mapsGroups)
                            .isPresent();
        } catch (SetupException nobodySignsIn) {
            return false;
        }
    }

    /** Empty without the plugin. */
    synchronized Optional<Issuers> issuers() {
        if (issuers == null) {
            issuers = host.extensions(Issuers.Provider.class).stream()
                    .findFirst()
                    .map(plugin -> plugin.open(host))
                    .orElse(null);
        }
        return Optional.ofNullable(issuers);
    }

    private Optional<Issuers.SingleSignOn> readSingleSignOn() {
        return wantsSingleSignOn()
                ? issuers()
                        .orElseThrow(() -> new SetupException(
                                "single sign-on " + ProvidedBy.Missing.advice(Issuers.Provider.class)))
                        .singleSignOn()
                : Optional.empty();
    }

    private List<Directive> blocks() {
        return host.configuration().current().blocks();
    }
}
