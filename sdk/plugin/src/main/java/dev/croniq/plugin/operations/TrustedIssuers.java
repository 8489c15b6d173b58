package dev.croniq.plugin.operations;

import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rules by which another server's tokens, such as those of GitHub Actions, stand for an API client. A rule is as good
 * as a key, and needs the same rights. Beside GitHub and GitLab, only an admin can name an issuer that no rule names yet.
 */
@ProvidedBy("accounts")
public interface TrustedIssuers {
    @Api(route = "GET /v1/trusted-issuers", scope = "api-keys:admin", jobs = Api.JobRule.FILTERED)
    Future<List<Rule>> list(Caller caller, Operation.None request);

    @Api(route = "POST /v1/trusted-issuers", scope = "api-keys:admin", creates = true, jobs = Api.JobRule.FILTERED)
    Future<Rule> create(Caller caller, Create request);

    @Api(route = "DELETE /v1/trusted-issuers/{id}", scope = "api-keys:admin", jobs = Api.JobRule.FILTERED)
    Future<Void> delete(Caller caller, ById request);

    record Rule(
            String ruleId,
            String clientId,
            String issuer,
            String audience,
            Map<String, String> claims,
            Instant createdAt,
            @Nullable Instant lastUsedAt) {}

    /** @param claims a glob for each claim that a token must have */
    record Create(String clientId, String issuer, String audience, Map<String, String> claims) {}

    record ById(String id) {}
}
