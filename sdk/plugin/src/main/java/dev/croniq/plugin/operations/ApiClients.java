package dev.croniq.plugin.operations;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The programs that call Croniq. Needs {@code api-clients:admin}; to change a client or act as it, the caller must be
 * allowed everything that the client is.
 */
@ProvidedBy("accounts")
public interface ApiClients {
    @Api(route = "GET /v1/api-clients", scope = "api-clients:admin", jobs = Api.JobRule.FILTERED)
    Future<List<Client>> list(Caller caller, Operation.None request);

    @Api(route = "POST /v1/api-clients", scope = "api-clients:admin", creates = true, jobs = Api.JobRule.FILTERED)
    Future<Client> create(Caller caller, Create request);

    @Api(route = "PUT /v1/api-clients/{id}", scope = "api-clients:admin", jobs = Api.JobRule.FILTERED)
    Future<Client> update(Caller caller, Update request);

    /** Its keys go too. */
    @Api(route = "DELETE /v1/api-clients/{id}", scope = "api-clients:admin", jobs = Api.JobRule.FILTERED)
    Future<Void> delete(Caller caller, ById request);

    @Api(route = "POST /v1/api-clients/{id}/tokens", scope = "api-clients:admin", jobs = Api.JobRule.FILTERED)
    Future<Tokens> issueTokens(Caller caller, ById request);

    /**
     * @param jobKeys globs of the jobs that it may see and touch; none means all
     * @param capabilities those that its runners may offer; none means any
     * @param runnerIds globs of the ids that its runners may have; none means any
     * @param team its owner, whose jobs, runners and grant bound it
     */
    record Client(
            String clientId,
            String name,
            List<Scope> scopes,
            List<String> jobKeys,
            List<String> capabilities,
            List<String> runnerIds,
            Grant grant,
            @Nullable String team,
            boolean isActive,
            Instant createdAt,
            Manager managedBy,
            String version)
            implements Versioned {}

    enum Manager {
        API,
        ENV
    }

    /** @param team if absent, the caller's, if it is the admin of one team and no more */
    record Create(
            String name,
            List<Scope> scopes,
            @Nullable List<String> jobKeys,
            @Nullable List<String> capabilities,
            @Nullable List<String> runnerIds,
            Grant.@Nullable Edit grant,
            @Nullable String team) {

        public Create(
                String name,
                List<Scope> scopes,
                @Nullable List<String> jobKeys,
                @Nullable List<String> capabilities,
                @Nullable List<String> runnerIds,
                Grant.@Nullable Edit grant) {
            this(name, scopes, jobKeys, capabilities, runnerIds, grant, null);
        }
    }

    /** What is absent or null stays as it is; an empty list lifts a limit. */
    @JsonIgnoreProperties({"client_id", "created_at", "managed_by", "version"})
    record Update(
            String id,
            @Nullable String name,
            @Nullable List<Scope> scopes,
            @Nullable List<String> jobKeys,
            @Nullable List<String> capabilities,
            @Nullable List<String> runnerIds,
            Grant.@Nullable Edit grant,
            @Nullable String team,
            @Nullable Boolean isActive,
            @Nullable String ifMatch) {
        public Update(
                String id,
                @Nullable String name,
                @Nullable List<Scope> scopes,
                @Nullable List<String> jobKeys,
                @Nullable List<String> capabilities,
                @Nullable List<String> runnerIds,
                Grant.@Nullable Edit grant,
                @Nullable String team,
                @Nullable Boolean isActive) {
            this(id, name, scopes, jobKeys, capabilities, runnerIds, grant, team, isActive, null);
        }
    }

    record ById(String id) {}
}
