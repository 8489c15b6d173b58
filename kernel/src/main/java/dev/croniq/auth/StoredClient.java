package dev.croniq.auth;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.ApiClients;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Scope;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

@RecordBuilder
record StoredClient(
        String id,
        String name,
        List<Scope> scopes,
        List<String> jobKeys,
        List<String> capabilities,
        boolean active,
        ApiClients.Manager managedBy,
        String generation,
        Instant createdAt)
        implements Account, StoredClientBuilder.With {
    /** Checks the request. */
    static StoredClient of(String id, ApiClients.Create request, Instant now) {
        return new StoredClient(
                id,
                Checks.text("name", request.name()),
                Checks.scopes(request.scopes()),
                Checks.texts("job_keys", requireNonNullElse(request.jobKeys(), List.of())),
                Checks.texts("capabilities", requireNonNullElse(request.capabilities(), List.of())),
                true,
                ApiClients.Manager.API,
                Secrets.generation(),
                now);
    }

    /** The id of a declared client follows from its name, so that nodes that start together make one client. */
    static String declaredId(String name) {
        return UUID.nameUUIDFromBytes(("croniq client " + name).getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    static Supplier<OperationException> missing(String id) {
        return () -> OperationException.notFound("API client", id);
    }

    @Override
    public String key() {
        return id;
    }

    @Override
    public Caller caller() {
        return new Caller(Caller.Type.APIKEY, id, name, Set.copyOf(scopes), jobKeys, capabilities);
    }

    void requireChangeableBy(Caller caller) {
        Rights.requireAllOf(caller(), caller);
        if (managedBy == ApiClients.Manager.ENV) {
            throw OperationException.conflict(
                    "env_managed", "the client %s is declared in the environment; change it there".formatted(name));
        }
    }

    ApiClients.Client view() {
        return new ApiClients.Client(id, name, scopes, jobKeys, capabilities, active, createdAt, managedBy);
    }
}
