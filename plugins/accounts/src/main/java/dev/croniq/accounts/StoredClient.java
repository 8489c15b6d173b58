package dev.croniq.accounts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.cli.Hosts;
import dev.croniq.plugin.operations.ApiClients;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Grant;
import dev.croniq.plugin.operations.Scope;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** @param runnerIds null if it was stored before clients had them; likewise {@code grant} */
@RecordBuilder
record StoredClient(
        String id,
        String name,
        List<Scope> scopes,
        List<String> jobKeys,
        List<String> capabilities,
        @Nullable List<String> runnerIds,
        @Nullable Grant grant,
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
                Checks.texts("runner_ids", requireNonNullElse(request.runnerIds(), List.of())),
                edited(Grant.NONE, request.grant()),
                true,
                ApiClients.Manager.API,
                Account.newGeneration(),
                now);
    }

    /** Checks the edit. */
    static Grant edited(Grant old, Grant.@Nullable Edit edit) {
        Grant grant = edit == null ? old : edit.over(old);
        List<String> files = Checks.texts("grant.files", grant.files());
        if (!files.stream().allMatch(path -> path.startsWith("/"))) {
            throw OperationException.invalidValue("grant.files", "must be absolute paths, such as /run/secrets/shop-*");
        }
        return new Grant(
                Checks.texts("grant.runners", grant.runners()),
                Checks.texts("grant.users", grant.users()),
                Checks.texts("grant.env", grant.env()),
                files,
                Checks.texts("grant.channels", grant.channels()));
    }

    Grant granted() {
        return requireNonNullElse(grant, Grant.NONE);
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
        List<Grant.For> grants = granted().equals(Grant.NONE) ? List.of() : List.of(new Grant.For(jobKeys, granted()));
        return new Caller(
                Caller.Type.APIKEY, id, name, Set.copyOf(scopes), jobKeys, capabilities, runners(), grants, null);
    }

    /** A host that was enrolled before clients had runner ids has the one id that its unit was given. */
    List<String> runners() {
        if (runnerIds != null) {
            return runnerIds;
        }
        return capabilities.stream()
                .filter(capability ->
                        managedBy == ApiClients.Manager.API && capability.startsWith(Hosts.CAPABILITY_PREFIX))
                .map(capability -> capability.substring(Hosts.CAPABILITY_PREFIX.length()))
                .filter(host -> name.equals(Hosts.CLIENT_PREFIX + host))
                .toList();
    }

    void requireChangeableBy(Caller caller) {
        Rights.requireAllOf(caller(), caller);
        if (managedBy == ApiClients.Manager.ENV) {
            throw OperationException.conflict(
                    "env_managed", "the client %s is declared in the environment; change it there".formatted(name));
        }
    }

    ApiClients.Client view() {
        return new ApiClients.Client(
                id, name, scopes, jobKeys, capabilities, runners(), granted(), active, createdAt, managedBy);
    }
}
