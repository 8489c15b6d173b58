package dev.croniq.accounts;

import static java.util.Objects.requireNonNull;

import dev.croniq.feature.Auditor;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.SecondFactor;
import dev.croniq.plugin.operations.Users;
import io.vertx.core.Future;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;

record TotpOperations(
        Accounts accounts,
        UserOperations users,
        Passwords passwords,
        SignInPolicy policy,
        FailedSignIns failures,
        Auditor auditor)
        implements SecondFactor {

    @Override
    public Future<Status> status(Caller caller, Operation.None request) {
        return accounts.self(caller)
                .map(user -> new Status(
                        user.proofs().hasTotp(),
                        policy.totpRequired() && user.proofs().identity() == null,
                        user.proofs().hasTotp()
                                ? enabled(user.proofs()).recoveryDigests().size()
                                : 0));
    }

    @Override
    public Future<Setup> setUp(Caller caller, Operation.None request) {
        return accounts.inPerson(caller).compose(this::setUp);
    }

    Future<Setup> setUp(StoredUser user) {
        List<String> codes = Totp.newRecoveryCodes();
        Totp totp = Totp.fresh(codes);
        String label =
                URLEncoder.encode(user.username(), StandardCharsets.UTF_8).replace("+", "%20");
        return change(accounts.users, user, proofs -> {
                    if (proofs.identity() != null) {
                        throw OperationException.conflict(
                                "single_sign_on", "you sign in through your provider; set up a second factor there");
                    }
                    if (proofs.hasTotp()) {
                        throw OperationException.conflict("totp_enabled", "two-step sign-in is on already");
                    }
                    return proofs.withTotp(totp);
                })
                .map(new Setup(
                        totp.secret(),
                        "otpauth://totp/Croniq:%s?secret=%s&issuer=Croniq".formatted(label, totp.secret()),
                        codes));
    }

    @Override
    public Future<Void> confirm(Caller caller, Code request) {
        return accounts.inPerson(caller).compose(user -> confirm(user, request.code()));
    }

    Future<Void> confirm(StoredUser user, String code) {
        return change(audited(user.caller(), "user.totp_enable"), user, proofs -> {
            Totp pending = proofs.totp();
            if (pending == null || pending.confirmed()) {
                throw OperationException.conflict("no_setup", "no setup waits for a code; begin one first");
            }
            Totp.Tried tried = pending.tryCode(code, accounts.now());
            if (tried.outcome() != Totp.Outcome.RIGHT) {
                throw OperationException.invalid(
                        "wrong_code",
                        "code",
                        "the code is wrong; check that the app has this secret, and the right time");
            }
            return proofs.withTotp(tried.after());
        });
    }

    @Override
    public Future<Void> disable(Caller caller, Password request) {
        if (policy.totpRequired()) {
            throw OperationException.conflict(
                    "totp_required",
                    "this server requires two-step sign-in; for a new app, ask an admin to reset yours");
        }
        return withPassword(caller, request)
                .compose(user -> change(audited(caller, "user.totp_disable"), user, proofs -> proofs.withTotp(null)));
    }

    @Override
    public Future<RecoveryCodes> renewRecoveryCodes(Caller caller, Password request) {
        List<String> codes = Totp.newRecoveryCodes();
        return withPassword(caller, request)
                .compose(user -> change(
                        audited(caller, "user.recovery_codes_renew"),
                        user,
                        proofs -> proofs.withTotp(enabled(proofs).withRecoveryCodes(codes))))
                .map(new RecoveryCodes(codes));
    }

    @Override
    public Future<Void> reset(Caller caller, Users.ById request) {
        return users.get(caller, request)
                .compose(seen -> accounts.users.get(
                        StoredUser.keyOf(seen.username()), () -> OperationException.notFound("user", request.id())))
                .compose(user -> {
                    users.requireMayChange(caller, user);
                    return change(audited(caller, "user.totp_reset"), user, proofs -> proofs.withTotp(null));
                });
    }

    /** Uses up a code at a sign-in. */
    Future<Void> check(StoredUser user, String code, String address) {
        AtomicReference<Totp.Tried> latest = new AtomicReference<>();
        return change(accounts.users, user, proofs -> {
                    Totp.Tried tried = enabled(proofs).tryCode(code, accounts.now());
                    latest.set(tried);
                    return proofs.withTotp(tried.after());
                })
                .compose(stored -> judge(requireNonNull(latest.get()), user, address));
    }

    private Future<Void> judge(Totp.Tried tried, StoredUser user, String address) {
        return switch (tried.outcome()) {
            case RIGHT -> Future.succeededFuture();
            case RECOVERED ->
                auditor.record(
                        user.caller(),
                        "auth.recovery_code",
                        "user",
                        user.id(),
                        Map.of("left", tried.after().recoveryDigests().size()));
            case USED -> failures.refuse(user, address, wrong("the code has been used; wait for the next one"));
            case WRONG -> failures.refuse(user, address, wrong("the code is wrong"));
            case LOCKING ->
                failures.lockedOut(user, address, "too many wrong codes")
                        .compose(done -> Future.failedFuture(locked(tried.after())));
            case LOCKED -> Future.failedFuture(locked(tried.after()));
        };
    }

    private OperationException locked(Totp totp) {
        long seconds = Duration.between(accounts.now(), requireNonNull(totp.lockedUntil()))
                        .toSeconds()
                + 1;
        return new OperationException(
                429,
                "too_many_attempts",
                "too many wrong codes; try again in %d min, or use a recovery code"
                        .formatted(Math.max(1, seconds / 60)),
                Map.of("retry_after", seconds));
    }

    private static OperationException wrong(String message) {
        return new OperationException(401, "wrong_code", message, Map.of("field", "code"));
    }

    private Future<StoredUser> withPassword(Caller caller, Password request) {
        return accounts.inPerson(caller)
                .compose(user -> passwords
                        .matches(user.username(), Optional.of(user), request.password(), user.id())
                        .compose(right -> right
                                ? Future.succeededFuture(user)
                                : Future.failedFuture(new OperationException(
                                        403, "wrong_password", "the password is wrong", Map.of("field", "password")))));
    }

    private static Totp enabled(Proofs proofs) {
        return Optional.ofNullable(proofs.totp())
                .filter(Totp::confirmed)
                .orElseThrow(() -> OperationException.conflict("totp_disabled", "two-step sign-in is off"));
    }

    private Table<StoredUser> audited(Caller caller, String action) {
        return accounts.users.audited(
                user -> auditor.event(caller, action, "user", user.id(), null).withTargetName(user.username()));
    }

    private static Future<Void> change(Table<StoredUser> table, StoredUser user, UnaryOperator<Proofs> edit) {
        return table.update(user.key(), Grants::invalid, latest -> {
                    if (!latest.generation().equals(user.generation())) {
                        throw OperationException.conflict("changed", "the user was changed meanwhile; try again");
                    }
                    return latest.withProofs(edit);
                })
                .mapEmpty();
    }
}
