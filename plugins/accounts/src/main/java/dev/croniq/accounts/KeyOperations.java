package dev.croniq.accounts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.Auditor;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.ApiKeys;
import dev.croniq.plugin.operations.Caller;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

record KeyOperations(Accounts accounts, Credentials credentials, Auditor auditor) implements ApiKeys {

    @Override
    public Future<List<Key>> list(Caller caller, Filter request) {
        return accounts.clients
                .list(client -> Rights.sees(caller, client.caller()))
                .map(seen -> seen.stream().map(StoredClient::id).collect(Collectors.toSet()))
                .compose(seen -> accounts.keys.list(key -> seen.contains(key.clientId())
                        && (request.clientId() == null || key.clientId().equals(request.clientId()))))
                .map(all -> all.stream()
                        .sorted(Comparator.comparing(StoredKey::createdAt))
                        .map(key -> key.withLastUsedAt(accounts.lastUses.latest(LastUses.Use.of(key), key.lastUsedAt()))
                                .view())
                        .toList());
    }

    @Override
    public Future<NewKey> create(Caller caller, Create request) {
        return accounts.clients
                .get(request.clientId(), StoredClient.missing(request.clientId()))
                .compose(client -> {
                    requireSeen(caller, client, StoredClient.missing(request.clientId()));
                    client.requireChangeableBy(caller);
                    String rawKey = StoredKey.generate();
                    StoredKey key = StoredKey.of(rawKey, client.id(), accounts.now())
                            .withExpiresAt(Checks.expiry(request.expiresInHours(), accounts.now()));
                    return keys(caller, "create", client)
                            .add(key)
                            .map(new NewKey(rawKey, key.id(), key.prefix(), client.id()));
                });
    }

    /** Works on a declared key too: one that has leaked cannot wait for a restart. */
    @Override
    public Future<Void> revoke(Caller caller, ById request) {
        Supplier<OperationException> missing = () -> OperationException.notFound("API key", request.id());
        return accounts.keys
                .list(key -> key.id().equals(request.id()))
                .map(found -> found.stream().findAny().orElseThrow(missing))
                .compose(key -> accounts.clients.get(key.clientId(), missing).compose(client -> {
                    requireSeen(caller, client, missing);
                    Rights.requireAllOf(client.caller(), caller);
                    return keys(caller, "revoke", client)
                            .update(
                                    key.digest(),
                                    missing,
                                    latest -> latest.withRevokedAt(
                                            requireNonNullElse(latest.revokedAt(), accounts.now())));
                }))
                .compose(key -> credentials.changed(key.clientId()));
    }

    private static void requireSeen(Caller caller, StoredClient client, Supplier<OperationException> missing) {
        if (!Rights.sees(caller, client.caller())) {
            throw missing.get();
        }
    }

    private Table<StoredKey> keys(Caller caller, String verb, StoredClient client) {
        return accounts.keys.audited(key -> auditor.event(caller, "api_key." + verb, "api_key", key.id(), key.view())
                .withTargetName(key.prefix() + " of " + client.name())
                .withTeam(client.team()));
    }
}
