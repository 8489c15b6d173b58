package dev.croniq.accounts;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.ext.auth.hashing.HashingStrategy;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Hashes and checks passwords, one at a time on a thread of their own. So a flood of logins takes one core at most, and
 * guesses sent together are counted like guesses sent in turn.
 */
final class Passwords {
    static final int ROUNDS = 210_000;

    private static final int MIN_BYTES = 8;
    private static final int MAX_BYTES = 72;
    private static final int MAX_WAITING = 64;

    private final AtomicInteger waiting = new AtomicInteger();
    private final WorkerExecutor worker;
    private final int rounds;
    private final Throttle throttle;

    /** @param generatedDigest see {@link StoredUser} */
    record Hashed(String hash, @Nullable String generatedDigest) {}

    Passwords(Vertx vertx, int rounds, Throttle throttle) {
        worker = vertx.createSharedWorkerExecutor("croniq-passwords", 1);
        this.rounds = rounds;
        this.throttle = throttle;
    }

    static void requireUsable(String field, String password) {
        int bytes = password.getBytes(StandardCharsets.UTF_8).length;
        if (bytes < MIN_BYTES || bytes > MAX_BYTES) {
            throw OperationException.invalidValue(field, "must be %d to %d bytes long".formatted(MIN_BYTES, MAX_BYTES));
        }
    }

    /** @param generated whether it came from {@link dev.croniq.feature.LocalAccounts#randomPassword} */
    Future<Hashed> hash(String password, boolean generated) {
        requireUsable("password", password);
        return slowly(() -> new Hashed(slowHash(password), generated ? Texts.sha256(password) : null));
    }

    /**
     * Fails with 429 after too many wrong guesses. An unknown name takes as long, and is throttled alike.
     *
     * @param source where the guess comes from, such as an address
     */
    Future<Boolean> matches(String username, Optional<StoredUser> user, String password, String source) {
        if (user.map(StoredUser::generatedDigest).equals(Optional.of(Texts.sha256(password)))) {
            return Future.succeededFuture(true);
        }
        String target = target(username, user);
        throttle.requireAllowed(target, source);
        return slowly(() -> {
            throttle.requireAllowed(target, source);
            Optional<String> hash = user.map(StoredUser::passwordHash).filter(stored -> !stored.isEmpty());
            boolean right = hash.isPresent() && HashingStrategy.load().verify(hash.get(), normal(password));
            if (hash.isEmpty()) {
                slowHash(password);
            }
            throttle.count(target, source, right);
            return right;
        });
    }

    /** Whether the next guess would be refused. */
    boolean isLocked(String username, Optional<StoredUser> user, String source) {
        try {
            throttle.requireAllowed(target(username, user), source);
            return false;
        } catch (OperationException tooMany) {
            return true;
        }
    }

    /** A new password starts a new count. */
    private static String target(String username, Optional<StoredUser> user) {
        return Texts.sha256(
                StoredUser.keyOf(username) + user.map(StoredUser::generation).orElse(""));
    }

    private String slowHash(String password) {
        String salt = Base64.getEncoder().encodeToString(HexFormat.of().parseHex(Texts.randomHex(18)));
        return HashingStrategy.load().hash("pbkdf2", Map.of("it", String.valueOf(rounds)), salt, normal(password));
    }

    private <T> Future<T> slowly(Callable<T> work) {
        if (waiting.get() >= MAX_WAITING) {
            return Future.failedFuture(new OperationException(429, "busy", "too many passwords are being checked"));
        }
        waiting.incrementAndGet();
        return worker.executeBlocking(work, false).andThen(done -> waiting.decrementAndGet());
    }

    /** Keyboards differ in how they spell an accented letter. */
    private static String normal(String password) {
        return Normalizer.normalize(password, Normalizer.Form.NFC);
    }
}
