package dev.croniq.accounts;

import dev.croniq.plugin.operations.OwnSignIns;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A chain of refresh tokens, and the access tokens issued along it. Deleting it voids them all.
 *
 * @param digest of the id that its access tokens carry, so that a copy of the store is not enough to forge one
 * @param refreshDigest of the one refresh token that is still good
 * @param origin null for a client's, and for one that was stored before sign-ins had it
 */
record StoredSignIn(
        String digest,
        Account.Reference owner,
        String refreshDigest,
        Instant expiresAt,
        @Nullable Instant refreshedAt,
        @Nullable Origin origin) {

    /** @param endsAt no refresh carries it further */
    record Origin(
            OwnSignIns.Method method,
            Visitor visitor,
            Instant at,
            @Nullable Instant endsAt) {}

    /** For people to name it by. */
    String id() {
        return digest.substring(0, 16);
    }

    OwnSignIns.Method method() {
        return origin == null ? OwnSignIns.Method.PASSWORD : origin.method();
    }

    @Nullable
    Instant endsAt() {
        return origin == null ? null : origin.endsAt();
    }

    OwnSignIns.SignIn view() {
        return new OwnSignIns.SignIn(
                id(),
                method(),
                origin == null ? null : origin.visitor().address(),
                origin == null ? null : origin.visitor().program(),
                origin == null ? null : origin.at(),
                refreshedAt == null ? expiresAt.minus(SignIns.LIFE) : refreshedAt,
                expiresAt);
    }
}
