package dev.croniq.accounts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.Auditor;
import dev.croniq.feature.Diff;
import dev.croniq.feature.LocalAccounts;
import dev.croniq.plugin.Environment;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.operations.ApiClients;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.runner.common.Durations;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings the store in line with the accounts that the environment declares. Several nodes may do so at once. */
record Bootstrap(
        Environment environment, Accounts accounts, OfflineAccounts local, Credentials credentials, Auditor auditor) {
    private static final Logger LOG = LoggerFactory.getLogger(Bootstrap.class);

    Future<Void> run() {
        List<DeclaredClient> declared = DeclaredClient.all(environment, accounts.now());
        declared.forEach(one -> one.requireKnown(accounts.knownScopes.get()));
        boolean reconcile = environment.flag("CRONIQ_API_KEY_RECONCILE").orElse(false);
        Duration grace = grace();
        Future<Void> steps = createAdmin(declared.isEmpty());
        for (DeclaredClient declaration : declared) {
            steps = steps.compose(done -> apply(declaration, reconcile, grace));
        }
        return steps.compose(done -> release(declared));
    }

    private Duration grace() {
        try {
            return Durations.parse(
                    environment.text("CRONIQ_API_KEY_ROTATION_GRACE").orElse("15m"));
        } catch (IllegalArgumentException e) {
            throw new SetupException("CRONIQ_API_KEY_ROTATION_GRACE: " + e.getMessage(), e);
        }
    }

    private Future<Void> createAdmin(boolean noClients) {
        return local.hasUsers().compose(hasUsers -> {
            Optional<String> password = hasUsers ? Optional.empty() : environment.secret("CRONIQ_ADMIN_PASSWORD");
            if (password.isEmpty()) {
                if (!hasUsers && noClients) {
                    LOG.warn(LocalAccounts.NO_USERS + ": run `croniq init`, or set CRONIQ_ADMIN_PASSWORD");
                }
                return Future.succeededFuture();
            }
            return local.createAdmin(environment.secret("CRONIQ_ADMIN_USER").orElse("admin"), password.get())
                    .<Void>mapEmpty()
                    .recover(failure -> switch (OperationException.from(failure).status()) {
                        case 409 -> Future.succeededFuture();
                        case 400 ->
                            Future.failedFuture(new SetupException(
                                    "CRONIQ_ADMIN_USER and CRONIQ_ADMIN_PASSWORD: the " + failure.getMessage()));
                        default -> Future.failedFuture(failure);
                    });
        });
    }

    private Future<Void> apply(DeclaredClient declared, boolean reconcile, Duration grace) {
        String id = declared.client().id();
        return accounts.clients
                .find(id)
                .compose(stored -> accounts.keys.list().compose(all -> {
                    Optional<StoredKey> same = all.stream()
                            .filter(key -> key.digest().equals(declared.key().digest()))
                            .findAny();
                    if (same.isPresent() && !same.get().clientId().equals(id)) {
                        throw new SetupException(declared.variable() + " holds a key that belongs to another client");
                    }
                    if (same.isPresent() && same.get().revokedAt() != null) {
                        LOG.warn("The key in {} was revoked, and stays so; declare a new one", declared.variable());
                    }
                    List<StoredKey> others = all.stream()
                            .filter(key -> key.clientId().equals(id)
                                    && !key.digest().equals(declared.key().digest()))
                            .toList();
                    if (stored.isEmpty()) {
                        // The key goes first, so that a start that dies in between is finished by the next.
                        return requireFreeName(declared)
                                .compose(free -> accounts.keys.insert(declared.key()))
                                .compose(done -> clients("create").insert(declared.client()))
                                .mapEmpty();
                    }
                    boolean inLine = declared.describes(stored.get())
                            && same.isPresent()
                            && same.get().expiresAt() == null;
                    if (inLine && (!reconcile || others.stream().allMatch(key -> key.expiresAt() != null))) {
                        return manage(stored.get(), ApiClients.Manager.ENV);
                    }
                    if (reconcile) {
                        return reconcile(declared, others, accounts.now().plus(grace));
                    }
                    LOG.warn(
                            "The client {} differs from what {} declares, and stays as it is; CRONIQ_API_KEY_RECONCILE=1 changes it",
                            declared.client().name(),
                            declared.variable());
                    return Future.succeededFuture();
                }));
    }

    private Future<Void> reconcile(DeclaredClient declared, List<StoredKey> oldKeys, Instant oldKeysEnd) {
        String id = declared.client().id();
        Supplier<OperationException> missing = StoredClient.missing(id);
        return accounts.keys
                .insert(declared.key())
                .compose(done -> accounts.keys.update(declared.key().digest(), missing, key -> key.withExpiresAt(null)))
                .compose(done -> Future.all(oldKeys.stream()
                        .map(old -> accounts.keys.update(
                                old.digest(),
                                missing,
                                key -> key.withExpiresAt(requireNonNullElse(key.expiresAt(), oldKeysEnd))))
                        .toList()))
                .compose(done -> accounts.clients.get(id, missing))
                .compose(before -> updated(before)
                        .update(
                                id,
                                missing,
                                stored -> declared.client()
                                        .withCreatedAt(stored.createdAt())
                                        .withGeneration(stored.generation())))
                .compose(client -> credentials.changed(id));
    }

    /** A client that is no longer declared could otherwise never be changed or deleted. */
    private Future<Void> release(List<DeclaredClient> declared) {
        return accounts.clients
                .list(client -> client.managedBy() == ApiClients.Manager.ENV
                        && declared.stream().noneMatch(one -> one.client().id().equals(client.id())))
                .compose(left -> {
                    left.forEach(client -> LOG.warn(
                            "The client {} is no longer declared; it works until it is deleted through the API",
                            client.name()));
                    return Future.all(left.stream()
                            .map(client -> manage(client, ApiClients.Manager.API))
                            .toList());
                })
                .mapEmpty();
    }

    private Future<Void> manage(StoredClient client, ApiClients.Manager manager) {
        return client.managedBy() == manager
                ? Future.succeededFuture()
                : updated(client)
                        .update(client.id(), StoredClient.missing(client.id()), stored -> stored.withManagedBy(manager))
                        .mapEmpty();
    }

    private Future<Void> requireFreeName(DeclaredClient declared) {
        return accounts.clients
                .list(declared.client()::isNamesakeOf)
                .compose(namesakes -> namesakes.isEmpty()
                        ? Future.succeededFuture()
                        : Future.failedFuture(new SetupException(
                                "%s declares the client '%s', but another has that name; choose a new one"
                                        .formatted(
                                                declared.variable(),
                                                declared.client().name()))));
    }

    private Table<StoredClient> updated(StoredClient before) {
        return accounts.clients.audited(
                after -> after.event(auditor, Caller.SYSTEM, "update", Diff.between(before.view(), after.view())));
    }

    private Table<StoredClient> clients(String verb) {
        return accounts.clients.audited(client -> client.event(auditor, Caller.SYSTEM, verb, client.view()));
    }
}
