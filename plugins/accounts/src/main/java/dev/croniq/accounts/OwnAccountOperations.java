package dev.croniq.accounts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.Auditor;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Patch;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.input.Requests;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.OwnAccount;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.Users;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

record OwnAccountOperations(
        Accounts accounts, UserOperations users, Passwords passwords, Credentials credentials, Auditor auditor)
        implements OwnAccount {
    private static final int MAX_TOKENS = 100;
    private static final int SHOWN = StoredToken.PREFIX.length() + 5;

    @Override
    public Future<Users.User> get(Caller caller, Operation.None request) {
        return self(caller).map(StoredUser::view);
    }

    @Override
    public Future<Users.User> update(Caller caller, Update request) {
        return self(caller).compose(user -> {
            // A token that was narrowed for one task does not speak for the person.
            Rights.requireAllOf(user.caller(), caller);
            Requests.requireUnchanged("username", request.username(), user.username(), "cannot be changed");
            Requests.requireUnchanged("role", request.role(), user.role(), "is changed by an admin, in /v1/users/{id}");
            Requests.requireUnchanged(
                    "job_keys", request.jobKeys(), user.jobs(), "is changed by an admin, in /v1/users/{id}");
            Requests.requireUnchanged(
                    "teams", request.teams(), user.teamRoles(), "is changed by an admin, in /v1/users/{id}");
            Requests.requireUnchanged(
                    "is_active", request.isActive(), true, "is changed by an admin, in /v1/users/{id}");
            if (caller.until() != null && !Objects.equals(Patch.apply(request.email(), user.email()), user.email())) {
                throw OperationException.forbidden(
                        "a token that expires cannot change the email address, to which a link for a new password would go");
            }
            return users.change(
                    caller,
                    "user.update",
                    user,
                    before -> UserOperations.withContact(
                            before.requireVersion(request.ifMatch()), request.email(), request.displayName()));
        });
    }

    @Override
    public Future<Void> changePassword(Caller caller, ChangePassword request) {
        return self(caller).compose(user -> {
            Passwords.requireUsable("new_password", request.newPassword());
            return passwords
                    .matches(user.username(), Optional.of(user), request.oldPassword(), user.id())
                    .compose(right -> right
                            ? users.setPassword(caller, user, request.newPassword(), false)
                            : Future.failedFuture(new OperationException(
                                    403, "wrong_password", "old_password is wrong", Map.of("field", "old_password"))));
        });
    }

    @Override
    public Future<List<Token>> listTokens(Caller caller, Operation.None request) {
        return self(caller)
                .compose(this::tokens)
                .map(all -> all.stream()
                        .sorted(Comparator.comparing(StoredToken::createdAt))
                        .map(token -> token.withLastUsedAt(
                                        accounts.lastUses.latest(LastUses.Use.of(token), token.lastUsedAt()))
                                .view(null))
                        .toList());
    }

    @Override
    public Future<Token> createToken(Caller caller, CreateToken request) {
        Checks.requireKnown(request.scopes(), accounts.knownScopes.get());
        return self(caller)
                .compose(user -> tokens(user).compose(existing -> {
                    String secret = StoredToken.PREFIX + Texts.randomHex(16);
                    StoredToken token = new StoredToken(
                            Texts.sha256(secret),
                            UUID.randomUUID().toString(),
                            user.reference(),
                            Checks.text("name", request.name()),
                            secret.substring(0, SHOWN),
                            Checks.scopes(requireNonNullElse(
                                    request.scopes(),
                                    caller.rights().stream()
                                            .flatMap(share -> share.scopes().stream())
                                            .sorted(Comparator.comparing(Scope::name))
                                            .toList())),
                            accounts.now(),
                            expiry(caller, request.expiresInHours()),
                            null);
                    token.scopes().forEach(caller::at);
                    if (existing.size() >= MAX_TOKENS) {
                        throw OperationException.conflict(
                                "too_many_tokens",
                                "a user has %d personal tokens at most; revoke one first".formatted(MAX_TOKENS));
                    }
                    return tokensOf(caller, "create").add(token).map(token.view(secret));
                }));
    }

    @Override
    public Future<Void> revokeToken(Caller caller, ById request) {
        return self(caller)
                .compose(user -> tokens(user).compose(all -> {
                    StoredToken token = all.stream()
                            .filter(one -> one.id().equals(request.id()))
                            .findAny()
                            .orElseThrow(() -> OperationException.notFound("personal token", request.id()));
                    Rights.requireAllOf(token.narrow(user.caller()), caller);
                    return tokensOf(caller, "revoke").delete(token).compose(done -> credentials.changed(user.id()));
                }));
    }

    /** A token that could make one which outlives it would not expire at all. */
    private @Nullable Instant expiry(Caller maker, @Nullable Integer hours) {
        Instant wanted = Checks.expiry(hours, accounts.now());
        Instant latest = maker.until();
        return wanted == null || (latest != null && latest.isBefore(wanted)) ? latest : wanted;
    }

    private Table<StoredToken> tokensOf(Caller caller, String verb) {
        return accounts.personalTokens.audited(token ->
                auditor.event(caller, "personal_token." + verb, "personal_token", token.id(), token.view(null)));
    }

    private Future<List<StoredToken>> tokens(StoredUser user) {
        return accounts.personalTokens.list(token -> token.owner().holdsFor(user) && !token.expiredAt(accounts.now()));
    }

    private Future<StoredUser> self(Caller caller) {
        return accounts.self(caller);
    }
}
