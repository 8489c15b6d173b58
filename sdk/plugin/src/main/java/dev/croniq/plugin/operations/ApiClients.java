package dev.croniq.plugin.operations;

import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The programs that call Croniq. Needs {@code api-clients:admin}; to change a client or act as it, the caller must be
 * allowed everything that the client is.
 */
public interface ApiClients {
    Future<List<Client>> list(Caller caller, Operation.None request);

    Future<Client> create(Caller caller, Create request);

    Future<Client> update(Caller caller, Update request);

    /** Its keys go too. */
    Future<Void> delete(Caller caller, ById request);

    Future<Tokens> issueTokens(Caller caller, ById request);

    /**
     * @param jobKeys globs of the jobs that it may see and touch; none means all
     * @param capabilities those that its runners may offer; none means any
     * @param runnerIds globs of the ids that its runners may have; none means any
     */
    record Client(
            String clientId,
            String name,
            List<Scope> scopes,
            List<String> jobKeys,
            List<String> capabilities,
            List<String> runnerIds,
            boolean isActive,
            Instant createdAt,
            Manager managedBy) {}

    enum Manager {
        API,
        ENV
    }

    record Create(
            String name,
            List<Scope> scopes,
            @Nullable List<String> jobKeys,
            @Nullable List<String> capabilities,
            @Nullable List<String> runnerIds) {}

    /** What is absent or null stays as it is; an empty list lifts a limit. */
    record Update(
            String id,
            @Nullable String name,
            @Nullable List<Scope> scopes,
            @Nullable List<String> jobKeys,
            @Nullable List<String> capabilities,
            @Nullable List<String> runnerIds,
            @Nullable Boolean isActive) {}

    record ById(String id) {}
}
