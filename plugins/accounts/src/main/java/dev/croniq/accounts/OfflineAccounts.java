package dev.croniq.accounts;

import dev.croniq.feature.Auditor;
import dev.croniq.feature.LocalAccounts;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.ApiClients;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Role;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.Users;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

record OfflineAccounts(Accounts accounts, UserOperations users, Auditor auditor) implements LocalAccounts {
    static final String DEFAULT_CLIENT = "default";

    @Override
    public Future<Boolean> hasUsers() {
        return accounts.users.list().map(all -> !all.isEmpty());
    }

    @Override
    public Future<List<String>> teamNames() {
        return accounts.teams
                .list()
                .map(all -> all.stream().map(StoredTeam::name).toList());
    }

    @Override
    public Future<String> createAdmin(String username, @Nullable String password) {
        String chosen = password == null ? LocalAccounts.randomPassword() : password;
        return Future.succeededFuture()
                .compose(start -> users.create(
                        Caller.SYSTEM, new Users.Create(username, chosen, Role.ADMIN, null, null), password == null))
                .map(chosen);
    }

    @Override
    public Future<String> createDefaultClient(@Nullable String apiKey, List<Scope> scopes) {
        String chosen = apiKey == null ? StoredKey.generate() : apiKey;
        return Future.succeededFuture().compose(start -> {
            StoredClient client = StoredClient.of(
                    StoredClient.declaredId(DEFAULT_CLIENT),
                    new ApiClients.Create(DEFAULT_CLIENT, scopes, null, null, null, null),
                    accounts.now());
            StoredKey key = StoredKey.of(chosen, client.id(), accounts.now());
            return accounts.clients
                    .insert(client)
                    .compose(inserted -> inserted
                            ? accounts.keys
                                    .audited(any -> auditor.event(
                                            Caller.SYSTEM,
                                            "api_client.create",
                                            "api_client",
                                            client.id(),
                                            client.view()))
                                    .insert(key)
                            : taken("there is a client 'default' already"))
                    .compose(inserted -> inserted
                            ? Future.succeededFuture()
                            : accounts.clients.delete(client).compose(done -> taken("another client has this key")))
                    .map(chosen);
        });
    }

    @Override
    public Future<Boolean> hasDefaultClient() {
        return accounts.clients.find(StoredClient.declaredId(DEFAULT_CLIENT)).map(Optional::isPresent);
    }

    @Override
    public Future<String> renewKey(String clientName, List<Scope> scopes) {
        String key = StoredKey.generate();
        StoredClient client = StoredClient.of(
                StoredClient.declaredId(clientName),
                new ApiClients.Create(clientName, scopes, null, null, null, null),
                accounts.now());
        StoredKey stored = StoredKey.of(key, client.id(), accounts.now());
        return accounts.clients
                .insert(client)
                .compose(there -> dropKeys(clientName))
                .compose(done -> accounts.keys
                        .audited(any ->
                                auditor.event(Caller.SYSTEM, "api_key.create", "api_key", stored.id(), stored.view()))
                        .insert(stored))
                .map(key);
    }

    @Override
    public Future<Void> dropKeys(String clientName) {
        return accounts.keys.deleteAll(key -> key.clientId().equals(StoredClient.declaredId(clientName)));
    }

    @Override
    public Future<String> resetPassword(String username, @Nullable String password) {
        String chosen = password == null ? LocalAccounts.randomPassword() : password;
        return accounts.users.list().compose(all -> {
            StoredUser user = all.stream()
                    .filter(one -> one.key().equals(StoredUser.keyOf(username)))
                    .findAny()
                    .orElseThrow(() -> unknown(username, all));
            if (!user.active()) {
                throw OperationException.conflict(
                        "deactivated",
                        "%s is deactivated; an admin must activate the user first".formatted(user.username()));
            }
            return users.setPassword(Caller.SYSTEM, user, chosen, password == null)
                    .compose(done -> changeProofs(
                            user,
                            accounts.users,
                            proofs -> proofs.withRescueUntil(accounts.now().plus(Proofs.RESCUE))))
                    .map(chosen);
        });
    }

    @Override
    public Future<Void> resetTotp(String username) {
        return accounts.users
                .get(StoredUser.keyOf(username), () -> OperationException.notFound("user", username))
                .compose(user -> changeProofs(
                        user,
                        accounts.users.audited(
                                any -> auditor.event(Caller.SYSTEM, "user.totp_reset", "user", user.id(), null)
                                        .withTargetName(user.username())),
                        proofs -> proofs.withTotp(null)));
    }

    private static Future<Void> changeProofs(StoredUser user, Table<StoredUser> table, UnaryOperator<Proofs> change) {
        return table.update(
                        user.key(),
                        () -> OperationException.notFound("user", user.username()),
                        latest -> latest.withProofs(change))
                .mapEmpty();
    }

    private static OperationException unknown(String username, List<StoredUser> all) {
        String hint = all.isEmpty()
                ? "`croniq init` creates the first"
                : all.stream()
                        .filter(StoredUser::administers)
                        .map(StoredUser::username)
                        .collect(Collectors.joining(", ", "admins: ", ""));
        return new OperationException(404, "not_found", "there is no user '%s'; %s".formatted(username, hint));
    }

    private static <T> Future<T> taken(String message) {
        return Future.failedFuture(OperationException.conflict("name_taken", message));
    }
}
