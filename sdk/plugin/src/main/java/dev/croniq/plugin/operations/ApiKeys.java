package dev.croniq.plugin.operations;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys of API clients. Needs {@code api-keys:admin}; to make or revoke one, the caller must be allowed everything
 * that its client is.
 */
@ProvidedBy("accounts")
public interface ApiKeys {
    @Api(route = "GET /v1/api-keys", scope = "api-keys:admin", jobs = Api.JobRule.FILTERED)
    Future<List<Key>> list(Caller caller, Filter request);

    @Api(route = "POST /v1/api-keys", scope = "api-keys:admin", creates = true, jobs = Api.JobRule.FILTERED)
    Future<NewKey> create(Caller caller, Create request);

    @Api(route = "DELETE /v1/api-keys/{id}", scope = "api-keys:admin", jobs = Api.JobRule.FILTERED)
    Future<Void> revoke(Caller caller, ById request);

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Key(
            String keyId,
            String clientId,
            String keyPrefix,
            Instant createdAt,
            @Nullable Instant expiresAt,
            @Nullable Instant revokedAt,
            @Nullable Instant lastUsedAt) {}

    /** @param rawKey shown this once; only its hash is kept */
    record NewKey(String rawKey, String keyId, String keyPrefix, String clientId) {}

    record Filter(@Nullable String clientId) {}

    /** @param expiresInHours never, if absent */
    record Create(String clientId, @Nullable Integer expiresInHours) {
        public Create(String clientId) {
            this(clientId, null);
        }
    }

    record ById(String id) {}
}
