package dev.croniq.accounts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.Auditor;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.cli.Hosts;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.operations.ApiClients;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Grant;
import dev.croniq.plugin.operations.Role;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.Versions;
import dev.croniq.runner.common.Glob;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** @param runnerIds null if it was stored before clients had them; likewise {@code grant} and {@code team} */
@RecordBuilder
record StoredClient(
        String id,
        String name,
        List<Scope> scopes,
        List<String> jobKeys,
        List<String> capabilities,
        @Nullable List<String> runnerIds,
        @Nullable Grant grant,
        @Nullable String team,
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
                request.team() == null ? null : Checks.teamName("team", request.team()),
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

    boolean isNamesakeOf(StoredClient other) {
        return !id.equals(other.id) && StoredUser.keyOf(name).equals(StoredUser.keyOf(other.name));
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
        Caller caller = new Caller(
                Caller.Type.APIKEY,
                id,
                name,
                Set.copyOf(scopes),
                jobKeys,
                capabilities,
                runners(),
                grants,
                List.of(),
                null);
        return team == null
                ? caller
                : caller.withShares(List.of(TeamRights.placeIn(team, caller.scopes())))
                        .withGrants(List.of());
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

    /** A key makes no further accounts, so that ending it ends all that it gave. */
    void requireWithin(StoredTeam owner) {
        Set<Scope> allowed = new HashSet<>(Role.ADMIN.scopesInTeam());
        allowed.removeAll(Set.of(Scope.TEAMS_ADMIN, Scope.API_CLIENTS_ADMIN, Scope.API_KEYS_ADMIN));
        for (Scope scope : scopes) {
            if (Scope.own().contains(scope) && !allowed.contains(scope)) {
                throw OperationException.invalidValue(
                        "scopes", "has %s, which a team's client cannot have".formatted(scope));
            }
        }
        requireCovered("job_keys", Glob.coverAll(owner.jobKeys(), jobKeys), owner.jobKeys());
        requireCovered("runner_ids", Glob.coverAll(owner.runnerIds(), runners()), owner.runnerIds());
        requireCovered("grant", owner.grant().covers(granted()), owner.grant());
    }

    private static void requireCovered(String field, boolean covered, Object owned) {
        if (!covered) {
            throw OperationException.forbidden(
                    "%s must lie within the team's, which is %s".formatted(field, Json.write(owned)));
        }
    }

    AuditEvent event(Auditor auditor, Caller caller, String verb, @Nullable Object diff) {
        return auditor.event(caller, "api_client." + verb, "api_client", id, diff)
                .withTargetName(name)
                .withTeam(team);
    }

    void requireChangeableBy(Caller caller) {
        Rights.requireAllOf(caller(), caller);
        if (managedBy == ApiClients.Manager.ENV) {
            throw OperationException.conflict(
                    "env_managed", "the client %s is declared in the environment; change it there".formatted(name));
        }
    }

    String version() {
        return Versions.of(id, name, scopes, jobKeys, capabilities, runners(), granted(), team, active);
    }

    ApiClients.Client view() {
        return new ApiClients.Client(
                id,
                name,
                scopes,
                jobKeys,
                capabilities,
                runners(),
                granted(),
                team,
                active,
                createdAt,
                managedBy,
                version());
    }
}
