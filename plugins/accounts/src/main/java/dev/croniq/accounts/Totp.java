package dev.croniq.accounts;

import dev.croniq.plugin.Texts;
import io.soabase.recordbuilder.core.RecordBuilder;
import io.vertx.ext.auth.impl.Codec;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * A user's authenticator app, by RFC 6238. Wrong codes are counted here, in the store, so that neither another address
 * nor another node starts afresh; only somebody who has the password gets that far.
 *
 * @param secret in Base32
 * @param usedStep no code of this step or an earlier one works again
 * @param failures wrong codes in a row
 */
@RecordBuilder
record Totp(
        String secret,
        boolean confirmed,
        long usedStep,
        List<String> recoveryDigests,
        int failures,
        @Nullable Instant lockedUntil)
        implements TotpBuilder.With {
    private static final int STEP_SECONDS = 30;
    private static final int TRIES = 5;
    private static final Duration FIRST_LOCK = Duration.ofMinutes(15);
    private static final int MOST_DOUBLINGS = 6;

    enum Outcome {
        RIGHT,
        RECOVERED,
        USED,
        WRONG,
        /** Wrong, and one too many. */
        LOCKING,
        LOCKED
    }

    record Tried(Outcome outcome, Totp after) {}

    static Totp fresh(List<String> recoveryCodes) {
        String secret = Codec.base32Encode(HexFormat.of().parseHex(Texts.randomHex(20)));
        return new Totp(secret, false, 0, List.of(), 0, null).withRecoveryCodes(recoveryCodes);
    }

    /** Of 80 bits each, so a plain hash keeps them safe and they need no throttle. */
    static List<String> newRecoveryCodes() {
        return Stream.generate(() -> Texts.randomHex(10).replaceAll("(.{5})(?!$)", "$1-"))
                .limit(10)
                .toList();
    }

    Totp withRecoveryCodes(List<String> codes) {
        return withRecoveryDigests(
                codes.stream().map(code -> Texts.sha256(bare(code))).toList());
    }

    /** Takes a code of this step or of one beside it, or a recovery code. */
    Tried tryCode(String typed, Instant now) {
        String code = bare(typed);
        String digest = Texts.sha256(code);
        if (confirmed && recoveryDigests.contains(digest)) {
            List<String> left =
                    recoveryDigests.stream().filter(one -> !one.equals(digest)).toList();
            return new Tried(Outcome.RECOVERED, new Totp(secret, true, usedStep, left, 0, null));
        }
        if (lockedUntil != null && now.isBefore(lockedUntil)) {
            return new Tried(Outcome.LOCKED, this);
        }
        long present = now.getEpochSecond() / STEP_SECONDS;
        for (long step = present + 1; step >= present - 1; step--) {
            if (codeOf(secret, step).equals(code)) {
                return step <= usedStep
                        ? new Tried(Outcome.USED, this)
                        : new Tried(Outcome.RIGHT, new Totp(secret, true, step, recoveryDigests, 0, null));
            }
        }
        if (!confirmed) {
            return new Tried(Outcome.WRONG, this);
        }
        Totp counted = withFailures(failures + 1);
        Duration lock = FIRST_LOCK.multipliedBy(1L << Math.min(failures / TRIES, MOST_DOUBLINGS));
        return counted.failures % TRIES == 0
                ? new Tried(Outcome.LOCKING, counted.withLockedUntil(now.plus(lock)))
                : new Tried(Outcome.WRONG, counted);
    }

    static String codeOf(String secret, long step) {
        try {
            Mac mac = Mac.getInstance("HmacSHA1");
            mac.init(new SecretKeySpec(Codec.base32Decode(secret), "HmacSHA1"));
            byte[] hash =
                    mac.doFinal(ByteBuffer.allocate(Long.BYTES).putLong(step).array());
            int number = ByteBuffer.wrap(hash).getInt(hash[hash.length - 1] & 0xf) & Integer.MAX_VALUE;
            return String.format(Locale.ROOT, "%06d", number % 1_000_000);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java has HMAC-SHA1", e);
        }
    }

    @Override
    public String toString() {
        return "Totp";
    }

    private static String bare(String typed) {
        return typed.replaceAll("[\\s\\h-]", "").toLowerCase(Locale.ROOT);
    }
}
