package dev.croniq.accounts;

import dev.croniq.feature.Auditor;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Caller;
import io.vertx.core.Future;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A new password through a mailed link. It signs nobody in, so a second factor still stands in the way. */
final class PasswordResets {
    private static final Logger LOG = LoggerFactory.getLogger(PasswordResets.class);

    /** For one user within a link's hour, so that nobody's mailbox can be flooded. */
    private static final int MOST_MAILS = 3;

    private final Allowance requests = new Allowance(20, 1000);
    private final Accounts accounts;
    private final UserOperations users;
    private final Vouchers vouchers;
    private final LinkMail mail;
    private final SignInPolicy policy;
    private final Auditor auditor;
    private Future<?> latest = Future.succeededFuture();

    PasswordResets(
            Accounts accounts,
            UserOperations users,
            Vouchers vouchers,
            LinkMail mail,
            SignInPolicy policy,
            Auditor auditor) {
        this.accounts = accounts;
        this.users = users;
        this.vouchers = vouchers;
        this.mail = mail;
        this.policy = policy;
        this.auditor = auditor;
    }

    /** Answers before it looks for the user, so that neither the answer nor its time reveals one. */
    synchronized Future<Void> request(String nameOrEmail, Visitor visitor) {
        String key = StoredUser.keyOf(Checks.text("username", nameOrEmail));
        policy.requirePasswords();
        if (mail.missing().isPresent()) {
            throw OperationException.conflict("no_mail", "this server sends no mail; ask an admin for a new password");
        }
        if (!requests.take(visitor.address(), accounts.now())) {
            throw new OperationException(
                    429, "too_many_attempts", "too many links have been asked for; try again in an hour");
        }
        latest = latest.transform(done -> accounts.users.list(user -> user.active()
                        && user.proofs().identity() == null
                        && user.email() != null
                        && (user.key().equals(key)
                                || StoredUser.keyOf(user.email()).equals(key))))
                .compose(found -> Future.join(
                        found.stream().map(user -> offer(user, visitor)).toList()))
                .onFailure(failure -> LOG.warn("A link to reset a password was not made: {}", failure.getMessage()));
        return Future.succeededFuture();
    }

    /** The new password voids this link and all others. */
    Future<Void> confirm(String token, String password) {
        policy.requirePasswords();
        Passwords.requireUsable("new_password", password);
        return vouchers.find(Vouchers.Purpose.PASSWORD_RESET, token.strip(), PasswordResets::spent)
                .compose(held -> held.voucher().detail().equals(held.user().email())
                        ? users.setPassword(held.user().caller(), held.user(), password, false)
                        : Future.failedFuture(spent()));
    }

    private Future<?> offer(StoredUser user, Visitor visitor) {
        String email = String.valueOf(user.email());
        return vouchers.open(Vouchers.Purpose.PASSWORD_RESET, user)
                .compose(open -> open.size() >= MOST_MAILS
                        ? Future.succeededFuture()
                        : auditor.record(auditor.event(
                                                Caller.ANONYMOUS,
                                                "auth.password_reset_request",
                                                "user",
                                                user.id(),
                                                Map.of("address", visitor.address()))
                                        .withTargetName(user.username()))
                                .compose(done -> vouchers.issue(Vouchers.Purpose.PASSWORD_RESET, user, email))
                                .onSuccess(token -> send(user, email, token)));
    }

    private void send(StoredUser user, String email, String token) {
        String text = """
                Somebody asked for a new password for your Croniq account, %s. Choose one here:

                %s

                The link works once, for an hour. If you did not ask for it, there is nothing to do.
                """.formatted(
                        user.username(), mail.link("reset-password", token).orElseThrow());
        mail.send(email, "Reset your Croniq password", text)
                .onFailure(failure -> LOG.warn(
                        "The link to reset the password of {} was not sent: {}",
                        user.username(),
                        failure.getMessage()));
    }

    private static OperationException spent() {
        return new OperationException(401, "link_expired", "this link is used or has expired; ask for a new one");
    }
}
