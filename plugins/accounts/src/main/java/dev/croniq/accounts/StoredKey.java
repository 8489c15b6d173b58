package dev.croniq.accounts;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.operations.ApiKeys;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An API key. A revoked one stays, so that the environment cannot bring it back. */
@RecordBuilder
record StoredKey(
        String digest,
        String id,
        String clientId,
        String prefix,
        Instant createdAt,
        @Nullable Instant expiresAt,
        @Nullable Instant revokedAt,
        @Nullable Instant lastUsedAt)
        implements StoredKeyBuilder.With {
    static final String PREFIX = "croniq_";
    private static final int SHOWN = 12;

    static String generate() {
        return PREFIX + Texts.randomHex(16);
    }

    static StoredKey of(String rawKey, String clientId, Instant now) {
        if (!rawKey.matches(PREFIX + "[!-~]{1,200}") || rawKey.startsWith(StoredToken.PREFIX)) {
            throw OperationException.invalid(
                    "invalid_value",
                    "api_key",
                    "an API key starts with %s, but not with %s, and holds no spaces"
                            .formatted(PREFIX, StoredToken.PREFIX));
        }
        // A short key that someone chose would be given away by the usual prefix.
        String prefix = rawKey.substring(0, Math.min(SHOWN, rawKey.length() / 2));
        return new StoredKey(
                Texts.sha256(rawKey), UUID.randomUUID().toString(), clientId, prefix, now, null, null, null);
    }

    ApiKeys.Key view() {
        return new ApiKeys.Key(id, clientId, prefix, createdAt, expiresAt, revokedAt, lastUsedAt);
    }
}
