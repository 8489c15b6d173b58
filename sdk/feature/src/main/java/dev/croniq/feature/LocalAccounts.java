package dev.croniq.feature;

import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.store.Store;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pf4j.ExtensionPoint;

/**
 * What whoever can open the store may do without a credential, also while a server runs. Every refusal is an {@link
 * dev.croniq.plugin.OperationException} in the future.
 */
public interface LocalAccounts {
    /** How the warning starts that a server with no user logs. */
    String NO_USERS = "Nobody can sign in yet";

    /** The extension point. */
    @ProvidedBy("accounts")
    interface Provider extends ExtensionPoint {
        LocalAccounts open(Vertx vertx, Store store);
    }

    /** 128 random bits, in hex. */
    static String randomPassword() {
        return Texts.randomHex(16);
    }

    Future<Boolean> hasUsers();

    Future<List<String>> teamNames();

    /** Creates an admin, with a random password if none is given, and gives the password. */
    Future<String> createAdmin(String username, @Nullable String password);

    /** Creates the client {@code default}, with a random key if none is given, and gives the key. */
    Future<String> createDefaultClient(@Nullable String apiKey, List<Scope> scopes);

    Future<Boolean> hasDefaultClient();

    /** Gives the client of this name, which is created if need be, a new key in place of all its others. */
    Future<String> renewKey(String clientName, List<Scope> scopes);

    /** For when the server stops: a running one may still have them in its cache. */
    Future<Void> dropKeys(String clientName);

    /**
     * Sets the password, a random one if none is given, and gives it. The user's sign-ins and tokens end. For an hour
     * it works even where passwords are switched off.
     */
    Future<String> resetPassword(String username, @Nullable String password);

    /** Forgets the user's authenticator app and recovery codes. */
    Future<Void> resetTotp(String username);
}
