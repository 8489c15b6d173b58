package dev.croniq.accounts;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.operations.Tokens;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Locale;

/**
 * Lends a browser's sign-in to {@code croniq login}, which may run on another machine. The command makes a secret and
 * shows the start of its hash as a code. The person types that into the dashboard, and the secret then gets tokens.
 * Nothing is stored before that, so strangers can fill no table.
 */
record CommandLineSignIn(Accounts accounts, AccessTokens accessTokens, Vouchers vouchers, SignIns signIns) {
    private static final int CODE_LENGTH = 16;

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
        return vouchers.find(
                        Vouchers.Purpose.COMMAND_LINE,
                        Texts.sha256(secret).substring(0, CODE_LENGTH),
                        CommandLineSignIn::pending)
                .compose(held -> {
                    StoredSignIn approver = Json.read(held.voucher().detail(), StoredSignIn.class);
                    Instant end = approver.endsAt();
                    return vouchers.spend(held, CommandLineSignIn::pending)
                            .compose(spent -> signIns.lend(held.user(), approver.method(), visitor, end));
                });
    }

    private static OperationException pending() {
        return OperationException.conflict("not_approved", "nobody has approved this code yet");
    }
}
