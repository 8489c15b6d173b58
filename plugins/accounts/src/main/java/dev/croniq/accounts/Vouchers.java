package dev.croniq.accounts;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Short-lived secrets that each let one user take one step. They are stored, as hashes, so any node honours them. */
record Vouchers(Accounts accounts) {
    /** For one user and purpose. The oldest makes room. */
    private static final int MOST = 10;

    enum Purpose {
        /** The password was right. */
        SECOND_STEP(10),
        /** The password was right, and TOTP must be set up. */
        ENROLMENT(15),
        PASSWORD_RESET(60),
        COMMAND_LINE(10),
        /** A mark that a round trip to the provider has been used. */
        SPENT_STATE(15);

        private final int minutes;

        Purpose(int minutes) {
            this.minutes = minutes;
        }
    }

    /** @param detail whatever the purpose needs */
    record Voucher(String digest, Purpose purpose, Account.Reference owner, String detail, Instant expiresAt) {}

    record Held(Voucher voucher, StoredUser user) {}

    /** Gives the secret. */
    Future<String> issue(Purpose purpose, StoredUser user, String detail) {
        String secret = Texts.randomHex(24);
        return keep(secret, purpose, user, detail).map(secret);
    }

    /** False if there is one of this secret already. */
    Future<Boolean> keep(String secret, Purpose purpose, StoredUser user, String detail) {
        Voucher voucher = new Voucher(
                digest(purpose, secret),
                purpose,
                user.reference(),
                detail,
                accounts.now().plus(Duration.ofMinutes(purpose.minutes)));
        return open(purpose, user)
                .compose(open -> accounts.vouchers.deleteFrom(open.stream()
                        .sorted(Comparator.comparing(Voucher::expiresAt).reversed())
                        .skip(MOST - 1)
                        .iterator()))
                .compose(room -> accounts.vouchers.add(voucher));
    }

    Future<List<Voucher>> open(Purpose purpose, StoredUser user) {
        Instant now = accounts.now();
        return accounts.vouchers.list(
                one -> one.purpose() == purpose && one.owner().holdsFor(user) && now.isBefore(one.expiresAt()));
    }

    /** A new password or a deactivation voids it. */
    Future<Held> find(Purpose purpose, String secret, Supplier<OperationException> invalid) {
        return accounts.vouchers
                .get(digest(purpose, secret), invalid)
                .compose(voucher -> accounts.users
                        .get(voucher.owner().key(), invalid)
                        .map(user -> Optional.of(new Held(voucher, user))
                                .filter(held -> voucher.owner().holdsFor(user)
                                        && accounts.now().isBefore(voucher.expiresAt()))
                                .orElseThrow(invalid)));
    }

    /** Of several who try at once, one succeeds. */
    Future<Void> spend(Held held, Supplier<OperationException> invalid) {
        return accounts.vouchers
                .take(held.voucher())
                .compose(won -> won ? Future.succeededFuture() : Future.failedFuture(invalid.get()));
    }

    private static String digest(Purpose purpose, String secret) {
        return Texts.sha256(purpose + " " + secret);
    }
}
