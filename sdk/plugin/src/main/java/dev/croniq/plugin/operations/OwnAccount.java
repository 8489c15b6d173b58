package dev.croniq.plugin.operations;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.croniq.plugin.Patch;
import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What users do for themselves. Needs no scope, but the caller must be a user. */
@ProvidedBy("accounts")
public interface OwnAccount {
    @Api(route = "GET /v1/users/me", scope = Api.ANY, jobs = Api.JobRule.FILTERED)
    Future<Users.User> get(Caller caller, Operation.None request);

    @Api(route = "PATCH /v1/users/me", scope = Api.ANY, jobs = Api.JobRule.FILTERED)
    Future<Users.User> update(Caller caller, Update request);

    /** Voids all of the user's sign-ins and personal tokens, the one in use too. */
    @Api(route = "POST /v1/users/me/change-password", scope = Api.ANY, jobs = Api.JobRule.FILTERED)
    Future<Void> changePassword(Caller caller, ChangePassword request);

    @Api(route = "GET /v1/users/me/tokens", scope = Api.ANY, jobs = Api.JobRule.FILTERED)
    Future<List<Token>> listTokens(Caller caller, Operation.None request);

    @Api(route = "POST /v1/users/me/tokens", scope = Api.ANY, creates = true, jobs = Api.JobRule.FILTERED)
    Future<Token> createToken(Caller caller, CreateToken request);

    @Api(route = "DELETE /v1/users/me/tokens/{id}", scope = Api.ANY, jobs = Api.JobRule.FILTERED)
    Future<Void> revokeToken(Caller caller, ById request);

    @JsonIgnoreProperties({
        "user_id",
        "single_sign_on",
        "totp_enabled",
        "created_at",
        "updated_at",
        "last_login_at",
        "version"
    })
    record Update(
            @Nullable Patch<String> email,
            @Nullable Patch<String> displayName,
            @Nullable String username,
            @Nullable Role role,
            @Nullable List<String> jobKeys,
            @Nullable List<TeamRole> teams,
            @Nullable Boolean isActive,
            @Nullable String ifMatch) {
        public Update(
                @Nullable Patch<String> email,
                @Nullable Patch<String> displayName,
                @Nullable String username,
                @Nullable Role role,
                @Nullable List<String> jobKeys,
                @Nullable List<TeamRole> teams,
                @Nullable Boolean isActive) {
            this(email, displayName, username, role, jobKeys, teams, isActive, null);
        }
    }

    record ChangePassword(String oldPassword, String newPassword) {}

    /**
     * @param scopes the caller's own, if absent
     * @param expiresInHours never, if absent
     */
    record CreateToken(
            String name,
            @Nullable List<Scope> scopes,
            @Nullable Integer expiresInHours) {}

    /** @param token the secret, shown only when it is made */
    record Token(
            String tokenId,
            String name,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String token,

            String tokenPrefix,
            List<Scope> scopes,
            Instant createdAt,
            @Nullable Instant expiresAt,
            @Nullable Instant lastUsedAt) {}

    record ById(String id) {}
}
