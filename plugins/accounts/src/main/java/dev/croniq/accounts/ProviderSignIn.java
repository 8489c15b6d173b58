package dev.croniq.accounts;

import dev.croniq.feature.Issuers;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.OwnSignIns;
import dev.croniq.plugin.operations.Role;
import dev.croniq.plugin.operations.Tokens;
import dev.croniq.plugin.operations.Users;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Finds or makes the user for whom the provider vouches. A name or an address never leads to an existing one. */
record ProviderSignIn(
        Accounts accounts, UserOperations users, Vouchers vouchers, SignIns signIns, FailedSignIns failures) {
    /** At a public provider, anybody can become one. */
    private static final int MOST_WITHOUT_ROLE = 100;

    Future<Tokens> admit(Issuers.Person person, String state, Visitor visitor, Duration life) {
        return userOf(person, true).compose(found -> {
            if (found.isEmpty() || hasNoRole(found.get())) {
                return failures.refuse(found.orElse(null), visitor.address(), noRole(person, found.isPresent()));
            }
            StoredUser user = found.get();
            if (!user.active()) {
                return failures.refuse(
                        user, visitor.address(), OperationException.forbidden(user.username() + " is deactivated"));
            }
            return vouchers.keep(state, Vouchers.Purpose.SPENT_STATE, user, "")
                    .compose(first -> first
                            ? signIns.admit(
                                    user,
                                    OwnSignIns.Method.OIDC,
                                    visitor,
                                    accounts.now().plus(life))
                            : failures.refuse(
                                    user,
                                    visitor.address(),
                                    OperationException.unauthorized(
                                            "this answer of the provider has been used; sign in again")));
        });
    }

    private Future<Optional<StoredUser>> userOf(Issuers.Person person, boolean mayRetry) {
        Proofs.Identity identity = new Proofs.Identity(person.issuer(), person.subject());
        return accounts.users.list().compose(all -> {
            Optional<StoredUser> known = all.stream()
                    .filter(user -> identity.equals(user.proofs().identity()))
                    .findAny();
            if (known.isPresent()) {
                return update(known.get(), person).map(Optional::of);
            }
            StoredUser user =
                    following(draft(person, all), person, true).withProofs(none -> none.withIdentity(identity));
            if (hasNoRole(user)
                    && (person.fromGroups()
                            || all.stream().filter(ProviderSignIn::hasNoRole).count() >= MOST_WITHOUT_ROLE)) {
                return Future.succeededFuture(Optional.empty());
            }
            return users.add(Caller.SYSTEM, user).compose(added -> {
                if (!added && !mayRetry) {
                    throw OperationException.conflict(
                            "name_taken", "there is a user '%s' already".formatted(user.username()));
                }
                return added ? Future.succeededFuture(Optional.of(user)) : userOf(person, false);
            });
        });
    }

    private StoredUser draft(Issuers.Person person, List<StoredUser> all) {
        String key = StoredUser.keyOf(person.username());
        String name = all.stream().noneMatch(other -> other.key().equals(key))
                ? person.username()
                : person.username() + "-"
                        + Texts.sha256(person.issuer() + " " + person.subject()).substring(0, 6);
        return users.draft(Caller.SYSTEM, new Users.Create(name, "", Role.NONE, null, null))
                .withGeneration(Account.newGeneration());
    }

    /** Somebody who has lost every group loses the rights of their tokens too. */
    private Future<StoredUser> update(StoredUser user, Issuers.Person person) {
        StoredUser wanted = following(user, person, person.fromGroups());
        return wanted.view().equals(user.view())
                ? Future.succeededFuture(user)
                : users.change(
                                Caller.SYSTEM,
                                "user.update",
                                user,
                                latest -> following(latest, person, person.fromGroups()))
                        .map(wanted);
    }

    private static StoredUser following(StoredUser user, Issuers.Person person, boolean inRights) {
        StoredUser named = user.withEmail(person.email() == null ? user.email() : person.email())
                .withDisplayName(person.displayName() == null ? user.displayName() : person.displayName());
        return inRights ? named.withRole(person.role()).withTeams(Checks.teamRoles(person.teams())) : named;
    }

    private static boolean hasNoRole(StoredUser user) {
        return user.role() == Role.NONE && user.teamRoles().isEmpty();
    }

    private static OperationException noRole(Issuers.Person person, boolean known) {
        String why = person.fromGroups()
                ? "%s is in no group that has a role here"
                : known
                        ? "%s has no role yet; an admin can now give one"
                        : "%s has no account, and too many wait for a role already";
        return new OperationException(403, "no_role", why.replace("%s", person.username()));
    }
}
