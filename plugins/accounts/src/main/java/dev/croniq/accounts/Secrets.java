package dev.croniq.accounts;

import dev.croniq.plugin.Texts;
import java.security.SecureRandom;

/** Draws what nobody may guess. */
final class Secrets {
    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    static long randomLong() {
        return RANDOM.nextLong();
    }

    static String generation() {
        return Texts.randomHex(8);
    }
}
