package dev.croniq.accounts;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.operations.TrustedIssuers;
import dev.croniq.runner.common.Glob;
import io.soabase.recordbuilder.core.RecordBuilder;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.List;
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

    /** The claims that say whose job it is, in general and at GitHub and GitLab. */
    static final List<String> OWNER_CLAIMS = List.of(
            "sub",
            "repository",
            "repository_id",
            "repository_owner",
            "repository_owner_id",
            "project_path",
            "project_id",
            "namespace_path",
            "namespace_id");

    static String bare(String url) {
        return url.replaceFirst("/$", "");
    }

    boolean fits(JsonObject token) {
        return values(token, "aud").anyMatch(given -> bare(given).equals(bare(audience)))
                && claims.entrySet().stream()
                        .allMatch(wanted -> values(token, wanted.getKey())
                                .anyMatch(value -> Glob.matches(wanted.getValue(), value)));
    }

    /** Whether both plainly mean some of the same tokens. Of two that name different claims, only a token can tell. */
    boolean overlaps(StoredTrust other) {
        List<String> shared =
                claims.keySet().stream().filter(other.claims::containsKey).toList();
        return issuer.equals(other.issuer)
                && bare(audience).equals(bare(other.audience))
                && shared.stream().anyMatch(OWNER_CLAIMS::contains)
                && shared.stream()
                        .allMatch(name ->
                                Glob.overlap(requireNonNull(claims.get(name)), requireNonNull(other.claims.get(name))));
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
