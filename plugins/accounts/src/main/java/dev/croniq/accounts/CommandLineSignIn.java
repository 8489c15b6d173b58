package dev.croniq.accounts;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.operations.Tokens;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Lends a browser's sign-in to {@code croniq login}, which may run on another machine. The command makes a secret and
 * shows the start of its hash as a code. The person types that into the dashboard, and the secret then gets tokens.
 * Nothing is stored before that, so strangers can fill no table.
 */
final class CommandLineSignIn {
    private static final int CODE_LENGTH = 16;
    private static final int MOST_WAITING = 10_000;

    /** A command that waits asks every second, so a new leader soon knows of it too. */
    private static final Duration SILENCE = Duration.ofSeconds(30);

    /** By code, when its command last asked, the oldest first. */
    private final Map<String, Instant> waiting = new LinkedHashMap<>();

    private final Accounts accounts;
    private final AccessTokens accessTokens;
    private final Vouchers vouchers;
    private final SignIns signIns;

    CommandLineSignIn(Accounts accounts, AccessTokens accessTokens, Vouchers vouchers, SignIns signIns) {
        this.accounts = accounts;
        this.accessTokens = accessTokens;
        this.vouchers = vouchers;
        this.signIns = signIns;
    }

    /** @param authorization must hold an access token, as a key or personal token would gain a sign-in */
    Future<Void> approve(String authorization, String typed) {
        String code = typed.replaceAll("[\\s\\h-]", "").toLowerCase(Locale.ROOT);
        if (!code.matches("\\p{XDigit}{" + CODE_LENGTH + "}")) {
            throw OperationException.invalidValue(
                    "code", "must be the 16 letters and digits that `croniq login` shows");
        }
        return accessTokens
                .verify(authorization.replaceFirst("^\\S+\\s+", "").strip())
                .compose(claims -> accounts.signIns.get(Texts.sha256(claims.signInId()), Grants::invalid))
                .compose(signIn -> accounts.owner(signIn.owner()).compose(owner -> {
                    if (!(owner.orElse(null) instanceof StoredUser user)) {
                        throw Grants.invalid();
                    }
                    requireWaiting(code);
                    return vouchers.keep(code, Vouchers.Purpose.COMMAND_LINE, user, Json.write(signIn));
                }))
                .recover(failure -> Future.failedFuture(
                        OperationException.from(failure).status() == 401
                                ? OperationException.forbidden(
                                        "only a person who is signed in can approve a command line")
                                : failure))
                .compose(kept -> kept
                        ? Future.succeededFuture()
                        : Future.failedFuture(
                                OperationException.conflict("approved", "this code has been approved already")));
    }

    /** The new sign-in lasts no longer than the one that approved it. */
    Future<Tokens> collect(String secret, Visitor visitor) {
        String code = Texts.sha256(secret).substring(0, CODE_LENGTH);
        noteWaiting(code);
        return vouchers.find(Vouchers.Purpose.COMMAND_LINE, code, CommandLineSignIn::pending)
                .compose(held -> {
                    forget(code);
                    StoredSignIn approver = Json.read(held.voucher().detail(), StoredSignIn.class);
                    Instant end = approver.endsAt();
                    return vouchers.spend(held, CommandLineSignIn::pending)
                            .compose(spent -> signIns.lend(held.user(), approver.method(), visitor, end));
                });
    }

    private synchronized void noteWaiting(String code) {
        forget(code);
        if (waiting.size() >= MOST_WAITING) {
            forget(waiting.keySet().iterator().next());
        }
        waiting.put(code, accounts.now());
    }

    private synchronized void forget(String code) {
        waiting.remove(code);
    }

    private synchronized void requireWaiting(String code) {
        if (waiting.getOrDefault(code, Instant.EPOCH).isBefore(accounts.now().minus(SILENCE))) {
            throw OperationException.invalid(
                    "unknown_code",
                    "code",
                    "no command waits with this code; compare it with what `croniq login` shows");
        }
    }

    private static OperationException pending() {
        return OperationException.conflict("not_approved", "nobody has approved this code yet");
    }
}
