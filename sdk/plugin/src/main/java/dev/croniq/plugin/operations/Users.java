package dev.croniq.plugin.operations;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.croniq.plugin.Patch;
import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The people who sign in. Needs {@code users:admin}, and every scope of the user concerned. The last active admin
 * cannot be removed.
 */
@ProvidedBy("accounts")
public interface Users {
    @Api(route = "GET /v1/users", scope = "users:admin", jobs = Api.JobRule.FILTERED)
    Future<List<User>> list(Caller caller, Operation.None request);

    @Api(route = "GET /v1/users/{id}", scope = "users:admin", jobs = Api.JobRule.FILTERED)
    Future<User> get(Caller caller, ById request);

    @Api(route = "POST /v1/users", scope = "users:admin", creates = true, jobs = Api.JobRule.FILTERED)
    Future<User> create(Caller caller, Create request);

    /** A new password or a deactivation voids the user's sign-ins and personal tokens. */
    @Api(route = "PATCH /v1/users/{id}", scope = "users:admin", jobs = Api.JobRule.FILTERED)
    Future<User> update(Caller caller, Update request);

    @Api(route = "DELETE /v1/users/{id}", scope = "users:admin", jobs = Api.JobRule.FILTERED)
    Future<Void> delete(Caller caller, ById request);

    /**
     * @param role overall, for the jobs in {@code jobKeys}
     * @param jobKeys globs of the jobs that the overall role holds for; none means all
     */
    record User(
            String userId,
            String username,
            @Nullable String email,
            @Nullable String displayName,
            Role role,
            List<String> jobKeys,
            List<TeamRole> teams,
            boolean isActive,
            boolean singleSignOn,
            boolean totpEnabled,
            Instant createdAt,
            Instant updatedAt,
            @Nullable Instant lastLoginAt,
            String version)
            implements Versioned {}

    record ById(String id) {}

    record Create(
            String username,
            String password,
            Role role,
            @Nullable String email,
            @Nullable String displayName,
            @Nullable List<String> jobKeys,
            @Nullable List<TeamRole> teams) {

        public Create(
                String username, String password, Role role, @Nullable String email, @Nullable String displayName) {
            this(username, password, role, email, displayName, null, null);
        }
    }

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
            String id,
            @Nullable String username,
            @Nullable Patch<String> email,
            @Nullable Patch<String> displayName,
            @Nullable Role role,
            @Nullable List<String> jobKeys,
            @Nullable List<TeamRole> teams,
            @Nullable Boolean isActive,
            @Nullable String password,
            @Nullable String ifMatch) {
        public Update(
                String id,
                @Nullable String username,
                @Nullable Patch<String> email,
                @Nullable Patch<String> displayName,
                @Nullable Role role,
                @Nullable List<String> jobKeys,
                @Nullable List<TeamRole> teams,
                @Nullable Boolean isActive,
                @Nullable String password) {
            this(id, username, email, displayName, role, jobKeys, teams, isActive, password, null);
        }
    }
}
