package dev.croniq.accounts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.operations.Caller;
import io.vertx.core.Future;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Asks the store what a key or token allows right now. Fails with 401 if nothing. */
final class Grants {
    /** Croniq cannot know when the provider has shown somebody out, only that they no longer come through it. */
    private static final Duration AFTER_PROVIDER = Duration.ofDays(30);

    private final Accounts accounts;
    private final AccessTokens accessTokens;

    /** A client may be large and have thousands of credentials, which must not each hold a copy of it. */
    private final Map<Caller, WeakReference<Caller>> callers = new WeakHashMap<>();

    private volatile @Nullable TrustedTokens trusted;

    record Grant(Caller caller, @Nullable Instant expiresAt, LastUses.@Nullable Use use) {
        boolean expiredAt(Instant now) {
            return expiresAt != null && !now.isBefore(expiresAt);
        }
    }

    Grants(Accounts accounts, AccessTokens accessTokens) {
        this.accounts = accounts;
        this.accessTokens = accessTokens;
    }

    void alsoAccept(TrustedTokens tokens) {
        trusted = tokens;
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
            grant = Optional.ofNullable(trusted)
                    .flatMap(tokens -> tokens.grantOf(secret))
                    .orElseGet(() -> ofAccessToken(secret));
        }
        return grant.compose(found -> new TeamRights(accounts)
                        .fill(found.caller())
                        .map(caller -> new Grant(caller, found.expiresAt(), found.use())))
                .map(found -> valid(
                        new Grant(shared(found.caller()), found.expiresAt(), found.use()),
                        !found.expiredAt(accounts.now())));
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
                                new Grant(client.caller(), key.expiresAt(), LastUses.Use.of(key)),
                                client.active() && key.revokedAt() == null)));
    }

    private Future<Grant> ofPersonalToken(String secret) {
        return accounts.personalTokens
                .get(Texts.sha256(secret), Grants::invalid)
                .compose(token -> owner(token.owner())
                        .map(user -> new Grant(
                                token.narrow(user.caller()),
                                earlier(token.expiresAt(), vouchedUntil(user)),
                                LastUses.Use.of(token))));
    }

    private static @Nullable Instant vouchedUntil(Account account) {
        return account instanceof StoredUser user && user.proofs().identity() != null
                ? requireNonNullElse(user.lastLoginAt(), user.createdAt()).plus(AFTER_PROVIDER)
                : null;
    }

    private static @Nullable Instant earlier(@Nullable Instant one, @Nullable Instant other) {
        return one == null || (other != null && other.isBefore(one)) ? other : one;
    }

    private Future<Grant> ofAccessToken(String token) {
        return accessTokens
                .verify(token)
                .compose(claims -> accounts.signIns
                        .get(Texts.sha256(claims.signInId()), Grants::invalid)
                        .compose(signIn -> owner(signIn.owner())
                                .map(account -> new Grant(
                                        account.caller(), earlier(claims.expiresAt(), signIn.endsAt()), null))));
    }

    private Future<Account> owner(Account.Reference reference) {
        return accounts.owner(reference)
                .map(found -> found.filter(reference::holdsFor).orElseThrow(Grants::invalid));
    }

    private static Grant valid(Grant grant, boolean valid) {
        if (!valid) {
            throw invalid();
        }
        return grant;
    }
}
