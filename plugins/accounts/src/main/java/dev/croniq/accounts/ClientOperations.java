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
import org.jspecify.annotations.Nullable;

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
        return accounts.clients
                .add(client)
                .compose(done -> record(caller, "create", client.id(), client.view()))
                .map(client.view());
    }

    @Override
    public Future<Client> update(Caller caller, Update request) {
        Checks.requireKnown(request.scopes(), accounts.knownScopes.get());
        String id = request.id();
        return get(id).compose(found -> accounts.clients
                        .requireRoom(size(edited(found, request)) - size(found))
                        .map(found))
                .compose(found -> accounts.clients
                        .update(id, StoredClient.missing(id), before -> {
                            before.requireChangeableBy(caller);
                            StoredClient after = edited(before, request);
                            Rights.requireAllOf(after.caller(), caller);
                            return after;
                        })
                        .compose(after -> credentials
                                .changed(id)
                                .compose(done -> record(caller, "update", id, Diff.between(found.view(), after.view())))
                                .map(after.view())));
    }

    @Override
    public Future<Void> delete(Caller caller, ById request) {
        return get(request.id()).compose(client -> {
            client.requireChangeableBy(caller);
            return accounts.keys
                    .deleteAll(key -> key.clientId().equals(client.id()))
                    .compose(done -> accounts.clients.delete(client))
                    .compose(done -> credentials.changed(client.id()))
                    .compose(done -> record(caller, "delete", client.id(), client.view()));
        });
    }

    @Override
    public Future<Tokens> issueTokens(Caller caller, ById request) {
        return get(request.id()).compose(client -> {
            Rights.requireAllOf(client.caller(), caller);
            return signIns.begin(client)
                    .compose(tokens ->
                            record(caller, "issue_tokens", client.id(), null).map(tokens));
        });
    }

    private static StoredClient edited(StoredClient client, Update request) {
        boolean active = requireNonNullElse(request.isActive(), client.active());
        Create wanted = new Create(
                requireNonNullElse(request.name(), client.name()),
                requireNonNullElse(request.scopes(), client.scopes()),
                requireNonNullElse(request.jobKeys(), client.jobKeys()),
                requireNonNullElse(request.capabilities(), client.capabilities()),
                requireNonNullElse(request.runnerIds(), client.runners()));
        return StoredClient.of(client.id(), wanted, client.createdAt())
                .withActive(active)
                .withGeneration(active ? client.generation() : Secrets.generation());
    }

    /** Of the parts that an edit can make large. */
    private static int size(StoredClient client) {
        return Json.write(List.of(client.name(), client.jobKeys(), client.capabilities(), client.runners()))
                .length();
    }

    private Future<StoredClient> get(String id) {
        return accounts.clients.get(id, StoredClient.missing(id));
    }

    private Future<Void> record(Caller caller, String verb, String id, @Nullable Object diff) {
        return auditor.record(caller, "api_client." + verb, "api_client", id, diff);
    }
}
