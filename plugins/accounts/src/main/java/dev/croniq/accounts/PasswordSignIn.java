package dev.croniq.accounts;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.OwnSignIns.Method;
import dev.croniq.plugin.operations.SecondFactor;
import dev.croniq.plugin.operations.Tokens;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Signing in with a password, and with the code that may have to follow it. */
record PasswordSignIn(
        Accounts accounts,
        Passwords passwords,
        TotpOperations totp,
        Vouchers vouchers,
        SignIns signIns,
        SignInPolicy policy,
        FailedSignIns failures) {
    private static final Duration RESCUE_LIFE = Duration.ofHours(12);

    /** The password was right, and is not enough. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record SecondStep(
            @Nullable Boolean requiresTotp,
            @Nullable String mfaToken,
            @Nullable Boolean enrollmentRequired,
            @Nullable String enrollToken) {}

    /** Gives {@link Tokens} or a {@link SecondStep}. */
    Future<?> login(String username, String password, @Nullable String code, Visitor visitor) {
        return accounts.users
                .find(StoredUser.keyOf(Checks.text("username", username)))
                .compose(found -> {
                    // Whoever may not use a password is treated as unknown, in the answer and in its time.
                    Optional<StoredUser> able = found.filter(this::mayUsePassword);
                    return passwords
                            .matches(username, able, password, visitor.address())
                            .compose(right -> right
                                    ? proceed(able.orElseThrow(), code, visitor)
                                    : refuse(username, found, able, visitor));
                });
    }

    Future<Tokens> finish(String mfaToken, String code, Visitor visitor) {
        return held(Vouchers.Purpose.SECOND_STEP, mfaToken)
                .compose(held -> totp.check(held.user(), code, visitor.address())
                        .compose(right -> vouchers.spend(held, PasswordSignIn::tooLate))
                        .compose(spent -> admit(held.user(), Method.TOTP, visitor)));
    }

    Future<SecondFactor.Setup> beginEnrolment(String enrollToken) {
        return held(Vouchers.Purpose.ENROLMENT, enrollToken).compose(held -> totp.setUp(held.user()));
    }

    Future<Tokens> finishEnrolment(String enrollToken, String code, Visitor visitor) {
        return held(Vouchers.Purpose.ENROLMENT, enrollToken)
                .compose(held -> totp.confirm(held.user(), code)
                        .compose(right -> vouchers.spend(held, PasswordSignIn::tooLate))
                        .compose(spent -> admit(held.user(), Method.TOTP, visitor)));
    }

    private Future<Object> proceed(StoredUser user, @Nullable String code, Visitor visitor) {
        if (!user.active()) {
            return failures.refuse(user, visitor.address(), wrongPassword());
        }
        if (user.proofs().hasTotp()) {
            return code == null || code.isBlank()
                    ? vouchers.issue(Vouchers.Purpose.SECOND_STEP, user, "")
                            .map(token -> new SecondStep(true, token, null, null))
                    : totp.check(user, code, visitor.address())
                            .compose(right -> admit(user, Method.TOTP, visitor))
                            .map(tokens -> tokens);
        }
        return policy.totpRequired() && user.proofs().identity() == null
                ? vouchers.issue(Vouchers.Purpose.ENROLMENT, user, "")
                        .map(token -> new SecondStep(null, null, true, token))
                : admit(user, Method.PASSWORD, visitor).map(tokens -> tokens);
    }

    private Future<Object> refuse(
            String username, Optional<StoredUser> found, Optional<StoredUser> able, Visitor visitor) {
        StoredUser user = found.orElse(null);
        OperationException refusal = policy.passwords() ? wrongPassword() : SignInPolicy.passwordsOff();
        boolean locked = passwords.isLocked(username, able, visitor.address());
        return failures.failed(user, visitor.address(), policy.passwords() ? refusal.getMessage() : "passwords are off")
                .compose(done -> locked
                        ? failures.lockedOut(user, visitor.address(), "too many wrong passwords")
                        : Future.succeededFuture())
                .compose(done -> Future.failedFuture(refusal));
    }

    private Future<Tokens> admit(StoredUser user, Method method, Visitor visitor) {
        return usuallyMay(user)
                ? signIns.admit(user, method, visitor, null)
                : signIns.admit(user, Method.RESCUE, visitor, accounts.now().plus(RESCUE_LIFE));
    }

    private Future<Vouchers.Held> held(Vouchers.Purpose purpose, String token) {
        return vouchers.find(purpose, token, PasswordSignIn::tooLate)
                .compose(held -> mayUsePassword(held.user())
                        ? Future.succeededFuture(held)
                        : Future.failedFuture(SignInPolicy.passwordsOff()));
    }

    private boolean mayUsePassword(StoredUser user) {
        return usuallyMay(user) || user.proofs().rescuedAt(accounts.now());
    }

    /** A password would let a user of the provider stay after the provider has shown them out. */
    private boolean usuallyMay(StoredUser user) {
        return policy.passwords() && user.proofs().identity() == null;
    }

    static OperationException wrongPassword() {
        return OperationException.unauthorized("wrong username or password");
    }

    private static OperationException tooLate() {
        return new OperationException(401, "step_expired", "this step is used or has expired; sign in again");
    }
}
