package dev.croniq.accounts;

import dev.croniq.plugin.Texts;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Makes random secrets, and the digests that are stored in their place. */
final class Secrets {
    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    /** So many random bytes, in hex. */
    static String random(int bytes) {
        byte[] secret = new byte[bytes];
        RANDOM.nextBytes(secret);
        return HexFormat.of().formatHex(secret);
    }

    static long randomLong() {
        return RANDOM.nextLong();
    }

    static String generation() {
        return random(8);
    }

    static String digest(String secret) {
        return Texts.sha256(secret);
    }
}
