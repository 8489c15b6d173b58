package dev.croniq.accounts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.Auditor;
import dev.croniq.feature.Diff;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.operations.ApiClients;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Tokens;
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
                .list()
                .map(all -> all.stream()
                        .sorted(Comparator.comparing(StoredClient::name))
                        .map(StoredClient::view)
                        .toList());
    }

    @Override
    public Future<Client> create(Caller caller, Create request) {
        Checks.requireKnown(request.scopes(), accounts.knownScopes.get());
        StoredClient client = StoredClient.of(UUID.randomUUID().toString(), request, accounts.now());
        Rights.requireAllOf(client.caller(), caller);
        return clients(caller, "create", StoredClient::view).add(client).map(client.view());
    }

    @Override
    public Future<Client> update(Caller caller, Update request) {
        String id = request.id();
        return get(id).compose(found -> accounts.clients
                        .requireRoom(size(edited(found, request)) - size(found))
                        .map(found))
                .compose(found -> clients(caller, "update", after -> Diff.between(found.view(), after.view()))
                        .update(id, StoredClient.missing(id), before -> {
                            before.requireChangeableBy(caller);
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
                        .compose(after -> credentials.changed(id).map(after.view())));
    }

    @Override
    public Future<Void> delete(Caller caller, ById request) {
        return get(request.id()).compose(client -> {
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
        return get(request.id()).compose(client -> {
            Rights.requireAllOf(client.caller(), caller);
            return signIns.begin(client)
                    .compose(
                            tokens -> auditor.record(caller, "api_client.issue_tokens", "api_client", client.id(), null)
                                    .map(tokens));
        });
    }

    private static StoredClient edited(StoredClient client, Update request) {
        boolean active = requireNonNullElse(request.isActive(), client.active());
        Create wanted = new Create(
                requireNonNullElse(request.name(), client.name()),
                requireNonNullElse(request.scopes(), client.scopes()),
                requireNonNullElse(request.jobKeys(), client.jobKeys()),
                requireNonNullElse(request.capabilities(), client.capabilities()),
                requireNonNullElse(request.runnerIds(), client.runners()),
                null);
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

    private Future<StoredClient> get(String id) {
        return accounts.clients.get(id, StoredClient.missing(id));
    }

    private Table<StoredClient> clients(Caller caller, String verb, Function<StoredClient, Object> diff) {
        return accounts.clients.audited(
                client -> auditor.event(caller, "api_client." + verb, "api_client", client.id(), diff.apply(client)));
    }
}
