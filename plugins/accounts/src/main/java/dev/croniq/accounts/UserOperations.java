package dev.croniq.accounts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.Auditor;
import dev.croniq.feature.Diff;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Patch;
import dev.croniq.plugin.input.Requests;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.TeamRole;
import dev.croniq.plugin.operations.Users;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

final class UserOperations implements Users {
    private final Accounts accounts;
    private final Passwords passwords;
    private final Credentials credentials;
    private final Auditor auditor;
    private final Memberships memberships;

    UserOperations(Accounts accounts, Passwords passwords, Credentials credentials, Auditor auditor) {
        this.accounts = accounts;
        this.passwords = passwords;
        this.credentials = credentials;
        this.auditor = auditor;
        memberships = new Memberships(auditor);
    }

    @Override
    public Future<List<User>> list(Caller caller, Operation.None request) {
        return accounts.users
                .list(user -> Rights.sees(caller, user.caller()))
                .map(all -> all.stream().map(StoredUser::view).toList());
    }

    @Override
    public Future<User> get(Caller caller, ById request) {
        return accounts.users.list().map(all -> seen(caller, all, request.id()).view());
    }

    @Override
    public Future<User> create(Caller caller, Create request) {
        return create(caller, request, false);
    }

    /** The user that the caller asks for, with no password yet. Refuses unless the caller may create it. */
    StoredUser draft(Caller caller, Create request) {

        Instant now = accounts.now();
        StoredUser user = new StoredUser(
                UUID.randomUUID().toString(),
                Checks.text("username", request.username()),
                Checks.optionalText("email", request.email()),
                Checks.optionalText("display_name", request.displayName()),
                request.role(),
                Checks.texts("job_keys", requireNonNullElse(request.jobKeys(), List.of())),
                Checks.teamRoles(requireNonNullElse(request.teams(), List.of())),
                true,
                "",
                null,
                null,
                "",
                now,
                now,
                null);
        Rights.requireAllOf(user.caller(), caller);
        return user;
    }

    void requireMayChange(Caller caller, StoredUser user) {
        Rights.requireAllOf(user.caller(), caller);
    }

    /** @param generated whether Croniq made the password */
    Future<User> create(Caller caller, Create request, boolean generated) {
        StoredUser user = draft(caller, request);
        return requireTeams(user.teamRoles())
                .compose(known -> passwords.hash(request.password(), generated))
                .compose(password -> add(caller, user.withPassword(password)))
                .compose(inserted -> inserted
                        ? Future.succeededFuture()
                        : Future.failedFuture(OperationException.conflict(
                                "name_taken", "there is a user '%s' already".formatted(user.username()))))
                .map(user.view());
    }

    /** False if the name is taken. */
    Future<Boolean> add(Caller caller, StoredUser user) {
        return users(caller, "user.create", StoredUser::view)
                .add(user)
                .compose(added -> added
                        ? memberships
                                .record(caller, user.username(), List.of(), user.teamRoles())
                                .map(true)
                        : Future.succeededFuture(false));
    }

    @Override
    public Future<User> update(Caller caller, Update request) {
        Future<Optional<Passwords.Hashed>> hashed = request.password() == null
                ? Future.succeededFuture(Optional.empty())
                : passwords.hash(request.password(), false).map(Optional::of);
        return hashed.compose(password -> inTurn(all -> {
            StoredUser target = seen(caller, all, request.id());
            List<TeamRole> added = new ArrayList<>(edited(target, request).teamRoles());
            added.removeAll(target.teamRoles());
            return requireTeams(added)
                    .compose(known -> change(caller, "user.update", target, before -> {
                        Rights.requireAllOf(before.caller(), caller);
                        before.requireVersion(request.ifMatch());
                        Requests.requireUnchanged(
                                "username", request.username(), before.username(), "cannot be changed");
                        if (password.isPresent() && before.proofs().identity() != null) {
                            throw OperationException.invalidValue(
                                    "password", "would have no use, since this user comes through single sign-on");
                        }
                        StoredUser after =
                                edited(password.map(before::withPassword).orElse(before), request);
                        Rights.requireAllOf(after.caller(), caller);
                        if (!after.administers()) {
                            requireAnotherAdmin(all, before);
                        }
                        return after;
                    }));
        }));
    }

    @Override
    public Future<Void> delete(Caller caller, ById request) {
        return inTurn(all -> {
            StoredUser user = seen(caller, all, request.id());
            Rights.requireAllOf(user.caller(), caller);
            requireAnotherAdmin(all, user);
            return users(caller, "user.delete", StoredUser::view)
                    .delete(user)
                    .compose(done -> credentials.changed(user.id()))
                    .compose(done -> memberships.record(caller, user.username(), user.teamRoles(), List.of()))
                    .compose(done -> deleteTokens(user));
        });
    }

    /** @param generated whether Croniq made the password */
    Future<Void> setPassword(Caller caller, StoredUser user, String password, boolean generated) {
        return passwords
                .hash(password, generated)
                .compose(hashed -> change(caller, "user.password_change", user, before -> {
                    if (!before.generation().equals(user.generation())) {
                        throw OperationException.conflict("changed", "the password was changed meanwhile");
                    }
                    return before.withPassword(hashed);
                }))
                .mapEmpty();
    }

    /** Stores an edit, puts it into force and records it. */
    Future<User> change(Caller caller, String action, StoredUser user, UnaryOperator<StoredUser> edit) {
        AtomicReference<List<TeamRole>> teamsBefore = new AtomicReference<>(user.teamRoles());
        return users(caller, action, after -> difference(user, after))
                .update(user.key(), missing(user.id()), before -> {
                    teamsBefore.set(before.teamRoles());
                    return edit.apply(byId(List.of(before), user.id())).withUpdatedAt(accounts.now());
                })
                .compose(after -> credentials
                        .changed(user.id())
                        .compose(done -> memberships.record(
                                caller, user.username(), requireNonNull(teamsBefore.get()), after.teamRoles()))
                        .compose(done -> after.generation().equals(user.generation())
                                ? Future.succeededFuture()
                                : deleteTokens(user))
                        .map(after.view()));
    }

    static StoredUser withContact(StoredUser user, @Nullable Patch<String> email, @Nullable Patch<String> displayName) {
        return user.withEmail(Checks.optionalText("email", Patch.apply(email, user.email())))
                .withDisplayName(Checks.optionalText("display_name", Patch.apply(displayName, user.displayName())));
    }

    private static StoredUser edited(StoredUser user, Update request) {
        boolean active = requireNonNullElse(request.isActive(), user.active());
        return withContact(user, request.email(), request.displayName())
                .withRole(requireNonNullElse(request.role(), user.role()))
                .withJobKeys(Checks.texts("job_keys", requireNonNullElse(request.jobKeys(), user.jobs())))
                .withTeams(Checks.teamRoles(requireNonNullElse(request.teams(), user.teamRoles())))
                .withActive(active)
                .withGeneration(active ? user.generation() : Account.newGeneration());
    }

    /** They are void already; this only tidies up. */
    private static Map<String, Object> difference(StoredUser before, StoredUser after) {
        Map<String, Object> diff = Diff.between(before.view(), after.view());
        if (!after.passwordHash().equals(before.passwordHash())) {
            diff.put("password", "changed");
        }
        return diff;
    }

    private Table<StoredUser> users(Caller caller, String action, Function<StoredUser, Object> diff) {
        return accounts.users.audited(user -> auditor.event(caller, action, "user", user.id(), diff.apply(user))
                .withTargetName(user.username()));
    }

    private Future<Void> deleteTokens(StoredUser before) {
        return accounts.personalTokens.deleteAll(token -> token.owner().equals(before.reference()));
    }

    /** One change at a time, or two admins could remove each other. */
    private <T> Future<T> inTurn(Function<List<StoredUser>, Future<T>> change) {
        return accounts.inTurn(() -> accounts.users.list().compose(change));
    }

    Future<?> requireTeams(List<TeamRole> places) {
        return Future.all(places.stream()
                .map(place -> accounts.teams.get(
                        place.team(),
                        () -> OperationException.invalidValue(
                                "teams", "names '%s', and there is no such team".formatted(place.team()))))
                .toList());
    }

    private static StoredUser seen(Caller caller, List<StoredUser> all, String id) {
        return Optional.of(byId(all, id))
                .filter(user -> Rights.sees(caller, user.caller()))
                .orElseThrow(missing(id));
    }

    private static void requireAnotherAdmin(List<StoredUser> all, StoredUser leaving) {
        if (leaving.administers()
                && all.stream().filter(StoredUser::administers).count() == 1) {
            throw OperationException.conflict(
                    "last_admin", "%s is the last active admin; make another one first".formatted(leaving.username()));
        }
    }

    private static StoredUser byId(List<StoredUser> all, String id) {
        return all.stream().filter(user -> user.id().equals(id)).findAny().orElseThrow(missing(id));
    }

    private static Supplier<OperationException> missing(String id) {
        return () -> OperationException.notFound("user", id);
    }
}
