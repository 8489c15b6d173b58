package dev.croniq.accounts;

import dev.croniq.feature.Auditor;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Tokens;
import io.vertx.core.Future;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Login, refresh and logout. A refresh token is a UUID whose first half stays for the whole sign-in, and finds it,
 * while the second half changes with each use.
 */
record SignIns(
        Accounts accounts, AccessTokens accessTokens, Passwords passwords, Credentials credentials, Auditor auditor) {
    /** How long a refresh token lasts unused. */
    static final Duration LIFE = Duration.ofDays(7);

    private static final Pattern REFRESH_TOKEN = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private static final int DROPPED_AT_ONCE = 100;
    private static final SecureRandom RANDOM = new SecureRandom();

    /** @param address where the attempt comes from; wrong passwords are throttled by it */
    Future<Tokens> login(String username, String password, String address) {
        return accounts.users
                .find(StoredUser.keyOf(Checks.text("username", username)))
                .compose(found -> passwords
                        .matches(username, found, password, address)
                        .map(right -> found.filter(user -> right).orElseThrow(SignIns::wrongPassword)))
                .compose(checked -> accounts.users
                        .audited(user -> auditor.event(
                                user.caller(), "auth.login", "user", user.id(), Map.of("address", address)))
                        .update(checked.key(), SignIns::wrongPassword, user -> {
                            // The password may have changed during the slow hash.
                            if (!checked.reference().holdsFor(user)) {
                                throw wrongPassword();
                            }
                            return user.withLastLoginAt(accounts.now());
                        }))
                .compose(this::begin);
    }

    /** Uses up the token. Fails with 403 if its owner is deactivated. */
    Future<Tokens> refresh(String refreshToken) {
        return find(refreshToken).compose(found -> {
            StoredSignIn signIn =
                    found.filter(one -> isCurrent(one, refreshToken)).orElseThrow(SignIns::spent);
            UUID next = new UUID(UUID.fromString(refreshToken).getMostSignificantBits(), RANDOM.nextLong());
            return accounts.owner(signIn.owner()).compose(owner -> {
                Account account = owner.orElseThrow(SignIns::spent);
                requireActive(account);
                if (!signIn.owner().holdsFor(account)) {
                    throw spent();
                }
                return tokens(account, next)
                        .compose(tokens -> accounts.signIns
                                .update(signIn.digest(), SignIns::spent, latest -> {
                                    if (!isCurrent(latest, refreshToken)) {
                                        throw spent();
                                    }
                                    return signIn(account, next);
                                })
                                .map(tokens));
            });
        });
    }

    /** Ends the sign-in that the token belongs or belonged to, with its access tokens. An unknown one is no error. */
    Future<Void> logout(String refreshToken) {
        return find(refreshToken).compose(found -> found.map(this::end).orElseGet(Future::succeededFuture));
    }

    Future<Tokens> begin(Account account) {
        requireActive(account);
        UUID refreshToken = new UUID(RANDOM.nextLong(), RANDOM.nextLong());
        StoredSignIn signIn = signIn(account, refreshToken);
        return accounts.signIns
                .hasRoom(Json.write(signIn).length())
                .compose(room -> room ? Future.succeededFuture() : makeRoom())
                .compose(room -> accounts.signIns.insert(signIn))
                .compose(stored -> tokens(account, refreshToken));
    }

    /** A refusal would let one busy account lock all others out, so the one with the most loses its stalest. */
    private Future<Void> makeRoom() {
        return accounts.signIns.list().compose(all -> {
            Map<Account.Reference, Long> counts =
                    all.stream().collect(Collectors.groupingBy(StoredSignIn::owner, Collectors.counting()));
            return accounts.signIns.deleteFrom(all.stream()
                    .sorted(Comparator.comparing((StoredSignIn one) -> -counts.getOrDefault(one.owner(), 0L))
                            .thenComparing(StoredSignIn::expiresAt))
                    .limit(DROPPED_AT_ONCE)
                    .iterator());
        });
    }

    private Future<Void> end(StoredSignIn signIn) {
        return accounts.owner(signIn.owner())
                .compose(owner ->
                        owner.map(account -> logOut(account, signIn)).orElseGet(() -> accounts.signIns.delete(signIn)));
    }

    private Future<Void> logOut(Account account, StoredSignIn signIn) {
        Caller caller = account.caller();
        String type = account instanceof StoredUser ? "user" : "api_client";
        return accounts.signIns
                .audited(ended -> auditor.event(caller, "auth.logout", type, caller.id(), null))
                .delete(signIn)
                .compose(done -> credentials.changed(caller.id()));
    }

    private Future<Optional<StoredSignIn>> find(String refreshToken) {
        return REFRESH_TOKEN.matcher(refreshToken).matches()
                ? accounts.signIns.find(Texts.sha256(signInId(UUID.fromString(refreshToken))))
                : Future.succeededFuture(Optional.empty());
    }

    private boolean isCurrent(StoredSignIn signIn, String refreshToken) {
        return signIn.refreshDigest().equals(Texts.sha256(refreshToken))
                && accounts.now().isBefore(signIn.expiresAt());
    }

    private StoredSignIn signIn(Account account, UUID refreshToken) {
        return new StoredSignIn(
                Texts.sha256(signInId(refreshToken)),
                account.reference(),
                Texts.sha256(refreshToken.toString()),
                accounts.now().plus(LIFE));
    }

    private Future<Tokens> tokens(Account account, UUID refreshToken) {
        return accessTokens
                .sign(account, signInId(refreshToken))
                .map(jwt -> new Tokens(jwt, refreshToken.toString(), "Bearer", AccessTokens.LIFE.toSeconds()));
    }

    private static String signInId(UUID refreshToken) {
        return Texts.sha256(Long.toHexString(refreshToken.getMostSignificantBits()));
    }

    private static void requireActive(Account account) {
        if (!account.active()) {
            throw OperationException.forbidden(account.caller().name() + " is deactivated");
        }
    }

    private static OperationException wrongPassword() {
        return OperationException.unauthorized("wrong username or password");
    }

    private static OperationException spent() {
        return OperationException.unauthorized("the refresh token is missing, used, revoked or expired; sign in again");
    }
}
