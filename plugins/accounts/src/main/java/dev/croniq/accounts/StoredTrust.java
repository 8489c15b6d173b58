package dev.croniq.accounts;

import dev.croniq.plugin.operations.TrustedIssuers;
import dev.croniq.runner.common.Glob;
import io.soabase.recordbuilder.core.RecordBuilder;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A rule by which an issuer's tokens stand for a client.
 *
 * @param issuer with no slash at its end
 */
@RecordBuilder
record StoredTrust(
        String id,
        String clientId,
        String issuer,
        String audience,
        Map<String, String> claims,
        Instant createdAt,
        @Nullable Instant lastUsedAt)
        implements StoredTrustBuilder.With {

    static String bare(String url) {
        return url.replaceFirst("/$", "");
    }

    boolean fits(JsonObject token) {
        return values(token, "aud").anyMatch(given -> bare(given).equals(bare(audience)))
                && claims.entrySet().stream()
                        .allMatch(wanted -> values(token, wanted.getKey())
                                .anyMatch(value -> Glob.matches(wanted.getValue(), value)));
    }

    TrustedIssuers.Rule view() {
        return new TrustedIssuers.Rule(id, clientId, issuer, audience, claims, createdAt, lastUsedAt);
    }

    private static Stream<String> values(JsonObject token, String name) {
        Object value = token.getValue(name);
        return (value instanceof JsonArray list ? list.stream() : Stream.ofNullable(value))
                .filter(one -> one instanceof String || one instanceof Number || one instanceof Boolean)
                .map(String::valueOf);
    }
}
