package dev.croniq.accounts;

import dev.croniq.feature.Auditor;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.OwnSignIns;
import dev.croniq.plugin.operations.Tokens;
import io.vertx.core.Future;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Begins, refreshes and ends sign-ins. A refresh token is a UUID whose first half stays for the whole sign-in, and finds it,
 * while the second half changes with each use.
 */
record SignIns(
        Accounts accounts, AccessTokens accessTokens, SignInPolicy policy, Credentials credentials, Auditor auditor) {
    /** How long a refresh token lasts unused. */
    static final Duration LIFE = Duration.ofDays(7);

    private static final Pattern REFRESH_TOKEN = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private static final int DROPPED_AT_ONCE = 100;
    private static final SecureRandom RANDOM = new SecureRandom();

    /**
     * For a user who has just shown who they are.
     *
     * @param endsAt no refresh carries it further
     */
    Future<Tokens> admit(StoredUser checked, OwnSignIns.Method method, Visitor visitor, @Nullable Instant endsAt) {
        return accounts.users
                .audited(user -> login(user, method, visitor))
                .update(checked.key(), PasswordSignIn::wrongPassword, user -> {
                    // The password may have changed during the slow hash.
                    if (!checked.reference().holdsFor(user)) {
                        throw PasswordSignIn.wrongPassword();
                    }
                    return user.withLastLoginAt(accounts.now());
                })
                .compose(user -> begin(
                        user, new StoredSignIn.Origin(method, visitor, accounts.now(), endsAt), accounts.signIns));
    }

    /** On the strength of another sign-in, so it does not count as the user's last. */
    Future<Tokens> lend(StoredUser user, OwnSignIns.Method method, Visitor visitor, @Nullable Instant endsAt) {
        return begin(
                user,
                new StoredSignIn.Origin(method, visitor, accounts.now(), endsAt),
                accounts.signIns.audited(signIn -> login(user, method, visitor)));
    }

    private AuditEvent login(StoredUser user, OwnSignIns.Method method, Visitor visitor) {
        return auditor.event(
                user.caller(), "auth.login", "user", user.id(), Map.of("address", visitor.address(), "method", method));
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
                if (!signIn.owner().holdsFor(account)
                        || (account instanceof StoredUser && !policy.allows(signIn.method()))) {
                    throw spent();
                }
                return tokens(account, next, signIn)
                        .compose(tokens -> accounts.signIns
                                .update(signIn.digest(), SignIns::spent, latest -> {
                                    if (!isCurrent(latest, refreshToken)) {
                                        throw spent();
                                    }
                                    return signIn(account, next, latest.origin());
                                })
                                .map(tokens));
            });
        });
    }

    /** Ends the sign-in that the token belongs or belonged to, with its access tokens. An unknown one is no error. */
    Future<Void> logout(String refreshToken) {
        return find(refreshToken).compose(found -> found.map(this::end).orElseGet(Future::succeededFuture));
    }

    /** Ends these of the user's sign-ins. */
    Future<Void> end(StoredUser user, List<StoredSignIn> some) {
        return accounts.signIns
                .audited(ended -> auditor.event(user.caller(), "auth.logout", "user", user.id(), ended.view()))
                .deleteFrom(some.iterator())
                .eventually(() -> credentials.changed(user.id()));
    }

    Future<Tokens> begin(Account account) {
        return begin(account, null, accounts.signIns);
    }

    private Future<Tokens> begin(Account account, StoredSignIn.@Nullable Origin origin, Table<StoredSignIn> table) {
        requireActive(account);
        UUID refreshToken = new UUID(RANDOM.nextLong(), RANDOM.nextLong());
        StoredSignIn signIn = signIn(account, refreshToken, origin);
        return accounts.signIns
                .hasRoom(Json.write(signIn).length())
                .compose(room -> room ? Future.succeededFuture() : makeRoom())
                .compose(room -> table.insert(signIn))
                .compose(stored -> tokens(account, refreshToken, signIn));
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

    private StoredSignIn signIn(Account account, UUID refreshToken, StoredSignIn.@Nullable Origin origin) {
        Instant usual = accounts.now().plus(LIFE);
        Instant end = origin == null ? null : origin.endsAt();
        return new StoredSignIn(
                Texts.sha256(signInId(refreshToken)),
                account.reference(),
                Texts.sha256(refreshToken.toString()),
                end != null && end.isBefore(usual) ? end : usual,
                accounts.now(),
                origin);
    }

    private Future<Tokens> tokens(Account account, UUID refreshToken, StoredSignIn signIn) {
        return accessTokens
                .sign(account, signInId(refreshToken), signIn)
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

    private static OperationException spent() {
        return OperationException.unauthorized("the refresh token is missing, used, revoked or expired; sign in again");
    }
}
