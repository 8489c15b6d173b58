package dev.croniq.accounts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.Auditor;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Invitations;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.Users;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The user is created in the inviter's name, with the rights that the inviter has by then. */
record InvitationOperations(
        Accounts accounts, UserOperations users, LinkMail mail, SignInPolicy policy, Auditor auditor)
        implements Invitations {
    private static final int USUAL_HOURS = 7 * 24;
    private static final int MOST_HOURS = 30 * 24;

    @Override
    public Future<List<Invitation>> list(Caller caller, Operation.None request) {
        return open(caller)
                .map(all -> all.stream()
                        .map(StoredInvitation::view)
                        .sorted(Comparator.comparing(Invitation::createdAt))
                        .toList());
    }

    @Override
    public Future<NewInvitation> create(Caller caller, Create request) {
        String email = Checks.text("email", request.email());
        int hours = requireNonNullElse(request.expiresInHours(), USUAL_HOURS);
        if (!email.matches("[\\w.!#$%&'*+/=?^`{|}~-]+@[\\w.-]+")) {
            throw OperationException.invalidValue("email", "must be one address, such as ada@example.com");
        }
        if (hours < 1 || hours > MOST_HOURS) {
            throw OperationException.invalidValue("expires_in_hours", "must be 1 to " + MOST_HOURS);
        }
        policy.requirePasswords();
        StoredUser user = users.draft(
                caller, new Users.Create(email, "", request.role(), email, null, request.jobKeys(), request.teams()));
        String token = Texts.randomHex(24);
        Instant end = accounts.now().plus(Duration.ofHours(hours));
        Invitation view = new Invitation(
                UUID.randomUUID().toString(),
                email,
                user.role(),
                user.jobs(),
                user.teamRoles(),
                caller.name(),
                accounts.now(),
                end);
        String link = mail.link("accept-invitation", token).orElse(null);
        return users.requireTeams(user.teamRoles())
                .compose(known -> referenceTo(caller))
                .compose(inviter -> accounts.inTurn(() -> withdrawAll(caller, email)
                        .compose(done -> audited(caller, "create")
                                .add(new StoredInvitation(Texts.sha256(token), view, inviter)))))
                .compose(stored -> mail.send(email, "Your invitation to Croniq", text(view, link))
                        .transform(sent -> Future.succeededFuture(new NewInvitation(
                                view.invitationId(),
                                email,
                                end,
                                token,
                                link,
                                sent.failed() ? String.valueOf(sent.cause().getMessage()) : null))));
    }

    /** An address has one invitation at a time, or it could make several accounts. */
    private Future<Void> withdrawAll(Caller caller, String email) {
        return accounts.invitations
                .list(one -> one.view().email().equalsIgnoreCase(email))
                .compose(earlier -> stillOpen(earlier).compose(open -> {
                    if (!open.stream().allMatch(one -> mayCreate(caller, one))) {
                        throw OperationException.conflict(
                                "invited", "this address has an invitation already, which only an admin can replace");
                    }
                    return audited(caller, "revoke").deleteFrom(earlier.iterator());
                }));
    }

    @Override
    public Future<Void> revoke(Caller caller, ById request) {
        return open(caller)
                .compose(all -> audited(caller, "revoke")
                        .delete(all.stream()
                                .filter(one -> one.view().invitationId().equals(request.id()))
                                .findAny()
                                .orElseThrow(() -> OperationException.notFound("invitation", request.id()))));
    }

    /** It is taken before the user is made, so that it makes one at most, and put back if that is refused. */
    Future<Users.User> accept(String token, String username, String password, @Nullable String displayName) {
        policy.requirePasswords();
        Passwords.requireUsable("password", password);
        Checks.text("username", username);
        return accounts.invitations
                .get(Texts.sha256(token.strip()), InvitationOperations::spent)
                .compose(invitation -> inviterOf(invitation)
                        .compose(inviter -> accounts.invitations
                                .take(invitation)
                                .compose(won -> won
                                        ? create(invitation, inviter, invitation.user(username, password, displayName))
                                        : Future.failedFuture(spent()))));
    }

    private Future<Users.User> create(StoredInvitation invitation, Caller inviter, Users.Create user) {
        return Future.succeededFuture()
                .compose(start -> users.create(inviter, user))
                .recover(failure -> {
                    OperationException refusal = OperationException.from(failure);
                    // After a fault of the store, the user may exist.
                    Future<?> restored =
                            refusal.status() < 500 ? accounts.invitations.insert(invitation) : Future.succeededFuture();
                    return restored.compose(done -> Future.failedFuture(
                            refusal.code().equals("name_taken")
                                    ? new OperationException(
                                            409, "name_taken", "choose another username", Map.of("field", "username"))
                                    : refusal));
                });
    }

    /** Fails if the invitation no longer holds. */
    private Future<Caller> inviterOf(StoredInvitation invitation) {
        Account.Reference inviter = invitation.inviter();
        Future<Caller> caller = inviter == null
                ? Future.succeededFuture(Caller.SYSTEM)
                : accounts.owner(inviter)
                        .map(found -> found.filter(inviter::holdsFor).orElseThrow(InvitationOperations::spent))
                        .compose(account -> new TeamRights(accounts).fill(account.caller()));
        return caller.map(present -> {
            if (!accounts.now().isBefore(invitation.view().expiresAt()) || !mayCreate(present, invitation)) {
                throw spent();
            }
            return present.at(Scope.USERS_ADMIN);
        });
    }

    private Future<Account.@Nullable Reference> referenceTo(Caller caller) {
        return switch (caller.type()) {
            case USER -> accounts.self(caller).map(Account::reference);
            case APIKEY -> accounts.clients.get(caller.id(), Grants::invalid).map(Account::reference);
            case SYSTEM, ANONYMOUS -> Future.succeededFuture();
        };
    }

    private Future<List<StoredInvitation>> open(Caller caller) {
        return accounts.invitations.list(one -> mayCreate(caller, one)).compose(this::stillOpen);
    }

    private Future<List<StoredInvitation>> stillOpen(List<StoredInvitation> all) {
        return Future.all(all.stream().map(this::ifOpen).toList())
                .map(judged -> judged.<Optional<StoredInvitation>>list().stream()
                        .flatMap(Optional::stream)
                        .toList());
    }

    private Future<Optional<StoredInvitation>> ifOpen(StoredInvitation invitation) {
        return inviterOf(invitation)
                .map(Optional.of(invitation))
                .recover(failure -> OperationException.from(failure).status() == 401
                        ? Future.succeededFuture(Optional.empty())
                        : Future.failedFuture(failure));
    }

    private boolean mayCreate(Caller caller, StoredInvitation invitation) {
        try {
            Caller able = caller.at(Scope.USERS_ADMIN);
            return Rights.sees(
                    able,
                    users.draft(able, invitation.user("invited", "", null)).caller());
        } catch (OperationException refusal) {
            return false;
        }
    }

    private Table<StoredInvitation> audited(Caller caller, String verb) {
        return accounts.invitations.audited(one -> auditor.event(
                        caller, "invitation." + verb, "invitation", one.view().invitationId(), one.view())
                .withTargetName(one.view().email())
                .withTeam(one.onlyTeam()));
    }

    private static String text(Invitation invitation, @Nullable String link) {
        return """
                %s invites you to Croniq. Choose your username and password here:

                %s

                The link works once, until %s.
                """.formatted(
                        invitation.invitedBy(), link, invitation.expiresAt().truncatedTo(ChronoUnit.MINUTES));
    }

    private static OperationException spent() {
        return new OperationException(
                401, "link_expired", "this invitation is used, withdrawn or expired; ask for a new one");
    }
}
