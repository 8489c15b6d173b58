package dev.croniq.accounts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.operations.Caller;
import io.vertx.core.Future;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Asks the store what a key or token allows right now. Fails with 401 if nothing. */
final class Grants {
    private final Accounts accounts;
    private final AccessTokens accessTokens;

    /** A client may be large and have thousands of credentials, which must not each hold a copy of it. */
    private final Map<Caller, WeakReference<Caller>> callers = new WeakHashMap<>();

    record Grant(Caller caller, @Nullable Instant expiresAt) {
        boolean expiredAt(Instant now) {
            return expiresAt != null && !now.isBefore(expiresAt);
        }
    }

    Grants(Accounts accounts, AccessTokens accessTokens) {
        this.accounts = accounts;
        this.accessTokens = accessTokens;
    }

    static OperationException invalid() {
        return OperationException.unauthorized("the key or token is unknown, revoked or expired");
    }

    Future<Grant> of(String secret) {
        Future<Grant> grant;
        if (secret.startsWith(StoredToken.PREFIX)) {
            grant = ofPersonalToken(secret);
        } else if (secret.startsWith(StoredKey.PREFIX)) {
            grant = ofKey(secret);
        } else {
            grant = ofAccessToken(secret);
        }
        return grant.map(
                found -> valid(new Grant(shared(found.caller()), found.expiresAt()), !found.expiredAt(accounts.now())));
    }

    private synchronized Caller shared(Caller caller) {
        return requireNonNullElse(
                callers.computeIfAbsent(caller, WeakReference::new).get(), caller);
    }

    private Future<Grant> ofKey(String secret) {
        return accounts.keys
                .get(Texts.sha256(secret), Grants::invalid)
                .compose(key -> accounts.clients
                        .get(key.clientId(), Grants::invalid)
                        .map(client -> valid(
                                new Grant(client.caller(), key.expiresAt()),
                                client.active() && key.revokedAt() == null)));
    }

    private Future<Grant> ofPersonalToken(String secret) {
        return accounts.personalTokens
                .get(Texts.sha256(secret), Grants::invalid)
                .compose(token -> owner(token.owner()).map(user -> new Grant(token.narrow(user), token.expiresAt())));
    }

    private Future<Grant> ofAccessToken(String token) {
        return accessTokens
                .verify(token)
                .compose(claims -> accounts.signIns
                        .get(Texts.sha256(claims.signInId()), Grants::invalid)
                        .compose(signIn -> owner(signIn.owner()))
                        .map(caller -> new Grant(caller, claims.expiresAt())));
    }

    private Future<Caller> owner(Account.Reference reference) {
        return accounts.owner(reference)
                .map(found -> found.filter(reference::holdsFor)
                        .orElseThrow(Grants::invalid)
                        .caller());
    }

    private static Grant valid(Grant grant, boolean valid) {
        if (!valid) {
            throw invalid();
        }
        return grant;
    }
}
