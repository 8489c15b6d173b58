package dev.croniq.accounts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.Auditor;
import dev.croniq.feature.Diff;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.ApiClients;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Tokens;
import dev.croniq.plugin.operations.Versions;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

record ClientOperations(Accounts accounts, SignIns signIns, Credentials credentials, Auditor auditor)
        implements ApiClients {

    @Override
    public Future<List<Client>> list(Caller caller, Operation.None request) {
        return accounts.clients
                .list(client -> Rights.sees(caller, client.caller()))
                .map(all -> all.stream()
                        .sorted(Comparator.comparing(StoredClient::name))
                        .map(StoredClient::view)
                        .toList());
    }

    @Override
    public Future<Client> create(Caller caller, Create request) {
        Checks.requireKnown(request.scopes(), accounts.knownScopes.get());
        StoredClient asked = StoredClient.of(UUID.randomUUID().toString(), request, accounts.now());
        StoredClient client = asked.team() == null && caller.actsForTeams() ? asked.withTeam(onlyTeam(caller)) : asked;
        Rights.requireAllOf(client.caller(), caller);
        return accounts.inTurn(() -> requireFreeName(client)
                .compose(free -> requireWithinTeam(client))
                .compose(within -> clients(caller, "create", StoredClient::view).add(client))
                .map(client.view()));
    }

    @Override
    public Future<Client> update(Caller caller, Update request) {
        String id = request.id();
        return accounts.inTurn(() -> get(caller, id)
                .compose(found ->
                        requireFit(caller, found, edited(found, request)).map(found))
                .compose(found -> clients(caller, "update", after -> Diff.between(found.view(), after.view()))
                        .update(id, StoredClient.missing(id), before -> {
                            before.requireChangeableBy(caller);
                            Versions.require(request.ifMatch(), before.version(), "API client", before.name());
                            // It may keep the scope of a plugin that is away.
                            Checks.requireKnown(
                                    request.scopes(),
                                    Stream.concat(accounts.knownScopes.get().stream(), before.scopes().stream())
                                            .distinct()
                                            .toList());
                            StoredClient after = edited(before, request);
                            Rights.requireAllOf(after.caller(), caller);
                            return after;
                        })
                        .compose(after -> credentials.changed(id).map(after.view()))));
    }

    @Override
    public Future<Void> delete(Caller caller, ById request) {
        return get(caller, request.id()).compose(client -> {
            client.requireChangeableBy(caller);
            return accounts.keys
                    .deleteAll(key -> key.clientId().equals(client.id()))
                    .compose(done ->
                            accounts.trusts.deleteAll(rule -> rule.clientId().equals(client.id())))
                    .compose(done ->
                            clients(caller, "delete", StoredClient::view).delete(client))
                    .compose(done -> credentials.changed(client.id()));
        });
    }

    @Override
    public Future<Tokens> issueTokens(Caller caller, ById request) {
        return get(caller, request.id()).compose(client -> {
            Rights.requireAllOf(client.caller(), caller);
            return signIns.begin(client)
                    .compose(tokens -> auditor.record(client.event(auditor, caller, "issue_tokens", null))
                            .map(tokens));
        });
    }

    private static String onlyTeam(Caller caller) {
        List<String> teams = caller.teams();
        if (teams.size() != 1) {
            throw OperationException.invalidValue("team", "must say whose client it is: " + String.join(" or ", teams));
        }
        return teams.get(0);
    }

    /** A name that it shares from before names were unique may stay, and so may limits that its team has lost. */
    private Future<?> requireFit(Caller caller, StoredClient before, StoredClient after) {
        before.requireChangeableBy(caller);
        Rights.requireAllOf(after.caller(), caller);
        boolean sameRights =
                after.withActive(before.active()).withName(before.name()).view().equals(before.view());
        return accounts.clients
                .requireRoom(size(after) - size(before))
                .compose(room -> after.name().equals(before.name()) ? Future.succeededFuture() : requireFreeName(after))
                .compose(free -> sameRights ? Future.succeededFuture() : requireWithinTeam(after));
    }

    private Future<Void> requireFreeName(StoredClient client) {
        return accounts.clients
                .list(client::isNamesakeOf)
                .compose(namesakes -> namesakes.isEmpty()
                        ? Future.succeededFuture()
                        : Future.failedFuture(OperationException.conflict(
                                "name_taken", "there is a client '%s' already".formatted(client.name()))));
    }

    private Future<Void> requireWithinTeam(StoredClient client) {
        String team = client.team();
        return team == null
                ? Future.succeededFuture()
                : accounts.teams
                        .get(
                                team,
                                () -> OperationException.invalidValue(
                                        "team", "is '%s', and there is no such team".formatted(team)))
                        .map(owner -> {
                            client.requireWithin(owner);
                            return owner;
                        })
                        .mapEmpty();
    }

    private static StoredClient edited(StoredClient client, Update request) {
        boolean active = requireNonNullElse(request.isActive(), client.active());
        Create wanted = new Create(
                requireNonNullElse(request.name(), client.name()),
                requireNonNullElse(request.scopes(), client.scopes()),
                requireNonNullElse(request.jobKeys(), client.jobKeys()),
                requireNonNullElse(request.capabilities(), client.capabilities()),
                requireNonNullElse(request.runnerIds(), client.runners()),
                null,
                request.team() == null ? client.team() : request.team().isBlank() ? null : request.team());
        return StoredClient.of(client.id(), wanted, client.createdAt())
                .withGrant(StoredClient.edited(client.granted(), request.grant()))
                .withActive(active)
                .withGeneration(active ? client.generation() : Account.newGeneration());
    }

    /** Of the parts that an edit can make large. */
    private static int size(StoredClient client) {
        return Json.write(List.of(
                        client.name(), client.jobKeys(), client.capabilities(), client.runners(), client.granted()))
                .length();
    }

    private Future<StoredClient> get(Caller caller, String id) {
        return accounts.clients
                .find(id)
                .map(found -> found.filter(client -> Rights.sees(caller, client.caller()))
                        .orElseThrow(StoredClient.missing(id)));
    }

    private Table<StoredClient> clients(Caller caller, String verb, Function<StoredClient, Object> diff) {
        return accounts.clients.audited(client -> client.event(auditor, caller, verb, diff.apply(client)));
    }
}
