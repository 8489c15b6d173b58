package dev.croniq.accounts;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How users show who they are, beside a password.
 *
 * @param identity set for one who comes through single sign-on
 * @param rescueUntil until then the password works even where passwords do not
 */
@RecordBuilder
record Proofs(
        Proofs.@Nullable Identity identity,
        @Nullable Totp totp,
        @Nullable Instant rescueUntil) implements ProofsBuilder.With {
    static final Proofs NONE = new Proofs(null, null, null);

    /** How long {@code croniq reset-password} opens that door. */
    static final Duration RESCUE = Duration.ofHours(1);

    record Identity(String issuer, String subject) {}

    boolean hasTotp() {
        return totp != null && totp.confirmed();
    }

    boolean rescuedAt(Instant now) {
        return rescueUntil != null && now.isBefore(rescueUntil);
    }
}
