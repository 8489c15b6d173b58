package dev.croniq.testing;

import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.Security;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.KeySpec;
import java.util.List;
import java.util.Map;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactory;
import javax.crypto.SecretKeyFactorySpi;
import javax.crypto.spec.PBEKeySpec;

/** Hashes passwords with one round in this JVM, where each would take most of a second. Real processes use them all. */
public final class QuickHashes extends SecretKeyFactorySpi {
    private static final String ALGORITHM = "PBKDF2WithHmacSHA512";

    private static final class First extends Provider {
        private static final long serialVersionUID = 1;

        First() {
            super("QuickHashes", "1", "for tests");
            putService(
                    new Service(this, "SecretKeyFactory", ALGORITHM, QuickHashes.class.getName(), List.of(), Map.of()));
        }
    }

    private final SecretKeyFactory real;

    public QuickHashes() throws NoSuchAlgorithmException {
        real = SecretKeyFactory.getInstance(ALGORITHM, Security.getProvider("SunJCE"));
    }

    static void install() {
        Security.insertProviderAt(new First(), 1);
    }

    @Override
    protected SecretKey engineGenerateSecret(KeySpec spec) throws InvalidKeySpecException {
        PBEKeySpec asked = (PBEKeySpec) spec;
        return real.generateSecret(new PBEKeySpec(asked.getPassword(), asked.getSalt(), 1, asked.getKeyLength()));
    }

    @Override
    protected KeySpec engineGetKeySpec(SecretKey key, Class<?> type) {
        throw new UnsupportedOperationException();
    }

    @Override
    protected SecretKey engineTranslateKey(SecretKey key) {
        throw new UnsupportedOperationException();
    }
}
