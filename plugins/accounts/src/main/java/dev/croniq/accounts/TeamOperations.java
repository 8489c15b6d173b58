package dev.croniq.accounts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.Diff;
import dev.croniq.feature.Host;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Grant;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Role;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.Share;
import dev.croniq.plugin.operations.TeamRole;
import dev.croniq.plugin.operations.Teams;
import dev.croniq.plugin.operations.Versions;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

record TeamOperations(Host host, Accounts accounts, Credentials credentials, Ownership ownership, SignInPolicy policy)
        implements Teams {
    private static final int MOST_CHANNELS = 20;
    private static final int LONGEST_DEFINITION = 4096;

    @Override
    public Future<List<Team>> list(Caller caller, Operation.None request) {
        return accounts.teams.list(team -> sees(caller, team.name())).compose(teams -> views(caller, teams));
    }

    @Override
    public Future<Team> get(Caller caller, Name request) {
        return find(caller, request.name()).compose(team -> view(caller, team));
    }

    @Override
    public Future<Team> create(Caller caller, Create request) {
        StoredTeam team = new StoredTeam(
                Checks.teamName("name", request.name()),
                Checks.texts("job_keys", request.jobKeys()),
                Checks.texts("runner_ids", requireNonNullElse(request.runnerIds(), List.of())),
                StoredClient.edited(Grant.NONE, request.grant()),
                Map.of(),
                accounts.now(),
                0);
        return accounts.inTurn(() -> accounts.teams
                        .list()
                        .compose(all ->
                                teams(caller, "team.create", team.holdings()).add(team.checkedAmong(all)))
                        .compose(inserted -> inserted
                                ? changed(team)
                                : Future.failedFuture(OperationException.conflict(
                                        "name_taken", "there is a team '%s' already".formatted(team.name())))))
                .compose(done -> view(caller, team));
    }

    @Override
    public Future<Team> update(Caller caller, Update request) {
        return change(
                caller,
                request.name(),
                request.ifMatch(),
                before -> accounts.teams.list().compose(all -> {
                    StoredTeam after = before.withJobKeys(
                                    Checks.texts("job_keys", requireNonNullElse(request.jobKeys(), before.jobKeys())))
                            .withRunnerIds(Checks.texts(
                                    "runner_ids", requireNonNullElse(request.runnerIds(), before.runnerIds())))
                            .withGrant(StoredClient.edited(before.grant(), request.grant()))
                            .checkedAmong(all);
                    return save(
                            caller, "team.update", Diff.between(before.holdings(), after.holdings()), before, after);
                }));
    }

    @Override
    public Future<Void> delete(Caller caller, Name request) {
        return accounts.inTurn(() -> find(caller, request.name())
                .compose(team -> accounts.clients
                        .list(client -> team.name().equals(client.team()))
                        .compose(clients -> clients.isEmpty()
                                ? accounts.users.list(user -> roleOf(user, team) != Role.NONE)
                                : Future.failedFuture(OperationException.conflict(
                                        "in_use",
                                        "the team has the clients %s; delete them first"
                                                .formatted(clients.stream()
                                                        .map(StoredClient::name)
                                                        .collect(Collectors.joining(", "))))))
                        // They leave first, so that a later team of this name has none of them.
                        .compose(members -> Future.all(members.stream()
                                .map(user -> place(caller, team, user, Role.NONE))
                                .toList()))
                        .compose(left -> accounts.invitations.deleteAll(one ->
                                Memberships.roleIn(team.name(), one.view().teams()) != Role.NONE))
                        .compose(withdrawn ->
                                teams(caller, "team.delete", team.holdings()).delete(team))
                        .compose(deleted -> changed(team))));
    }

    @Override
    public Future<Team> setMember(Caller caller, SetMember request) {
        if (request.role() == Role.NONE) {
            throw OperationException.invalidValue("role", "must be viewer, operator or admin");
        }
        return change(caller, request.name(), request.ifMatch(), team -> {
                    request.role().scopesInTeam().forEach(caller::at);
                    return accounts.users
                            .get(
                                    StoredUser.keyOf(request.username()),
                                    () -> OperationException.notFound("user", request.username()))
                            .compose(user -> place(caller, team, user, request.role()));
                })
                .compose(team -> warned(team, request.username()));
    }

    @Override
    public Future<Team> removeMember(Caller caller, MemberName request) {
        return change(
                        caller,
                        request.name(),
                        team -> accounts.users
                                .find(StoredUser.keyOf(request.username()))
                                .map(found -> found.filter(user -> roleOf(user, team) != Role.NONE)
                                        .orElseThrow(() -> OperationException.notFound("member", request.username())))
                                .compose(user -> place(caller, team, user, Role.NONE)))
                .compose(team -> warned(team, request.username()));
    }

    private Future<Team> warned(Team team, String username) {
        return accounts.users
                .find(StoredUser.keyOf(username))
                .map(found -> found.filter(policy::followsGroups)
                        .map(user -> team.withWarning(
                                "This lasts only until %s signs in again, when the provider's groups set their teams anew. Change their groups there too."
                                        .formatted(user.username())))
                        .orElse(team));
    }

    @Override
    public Future<Team> setChannel(Caller caller, SetChannel request) {
        String name = request.channel().toLowerCase(Locale.ROOT);
        if (!name.matches("[a-z0-9_-]{1,64}")) {
            throw OperationException.invalidValue("channel", "must be up to 64 letters, digits, '-' and '_'");
        }
        if (request.definition().length() > LONGEST_DEFINITION) {
            throw OperationException.invalidValue(
                    "definition", "is longer than %d characters".formatted(LONGEST_DEFINITION));
        }
        return change(caller, request.name(), request.ifMatch(), team -> {
            Map<String, String> channels = new TreeMap<>(team.channels());
            channels.put(name, request.definition());
            if (channels.size() > MOST_CHANNELS) {
                throw OperationException.conflict(
                        "too_many", "a team has %d channels at most".formatted(MOST_CHANNELS));
            }
            return host.offLoop(() -> new TeamChannels(host).compile(team, name, request.definition()))
                    .compose(valid -> saveChannels(caller, "team.set_channel", name, team, channels));
        });
    }

    @Override
    public Future<Team> removeChannel(Caller caller, ChannelName request) {
        String name = request.channel().toLowerCase(Locale.ROOT);
        return change(caller, request.name(), team -> {
            Map<String, String> channels = new TreeMap<>(team.channels());
            if (channels.remove(name) == null) {
                throw OperationException.notFound("channel", name);
            }
            return saveChannels(caller, "team.remove_channel", name, team, channels);
        });
    }

    @Override
    public Future<List<Right>> rights(Caller caller, Operation.None request) {
        return Future.succeededFuture(caller.rights().stream()
                .filter(share -> !share.scopes().isEmpty())
                .map(share -> new Right(
                        share.team(),
                        share.scopes().stream()
                                .sorted(Comparator.comparing(Scope::name))
                                .toList(),
                        share.jobKeys(),
                        share.runnerIds().equals(Share.NOTHING) ? List.of() : share.runnerIds(),
                        share.has(Scope.ADMIN)
                                || caller.grants().stream()
                                        .anyMatch(held -> held.jobKeys().equals(share.jobKeys())
                                                && !held.grant().runners().isEmpty())))
                .toList());
    }

    private Future<Team> change(
            Caller caller, String name, @Nullable String ifMatch, Function<StoredTeam, Future<StoredTeam>> edit) {
        return change(
                caller,
                name,
                team -> accounts.users.list().compose(users -> {
                    Versions.require(ifMatch, team.version(users), "team", team.name());
                    return edit.apply(team);
                }));
    }

    private Future<Team> change(Caller caller, String name, Function<StoredTeam, Future<StoredTeam>> edit) {
        return accounts.inTurn(() -> find(caller, name).compose(team -> {
                    Rights.requireAdminOf(team.name(), caller);
                    return edit.apply(team);
                }))
                .compose(team -> view(caller, team));
    }

    /** The log gets where the channel leads, and none of its secrets. */
    private Future<StoredTeam> saveChannels(
            Caller caller, String action, String name, StoredTeam before, Map<String, String> channels) {
        StoredTeam after = before.withChannels(channels);
        Function<StoredTeam, Optional<String>> target =
                team -> Optional.ofNullable(team.channels().get(name))
                        .map(defined -> new TeamChannels(host).view(team, name).target());
        return host.offLoop(() -> Map.of(
                        name,
                        Diff.of(
                                target.apply(before).orElse(null),
                                target.apply(after).orElse(null))))
                .compose(diff -> save(caller, action, diff, before, after));
    }

    private Future<StoredTeam> save(Caller caller, String action, Object diff, StoredTeam before, StoredTeam edited) {
        StoredTeam after = edited.equals(before) ? before : edited.withEdits(before.edits() + 1);
        return accounts.teams
                .requireRoom(Json.write(after).length() - Json.write(before).length())
                .compose(room -> teams(caller, action, diff).update(after.name(), missing(after.name()), old -> after))
                .compose(this::changed)
                .map(after);
    }

    /** @param role none takes the user out */
    private Future<StoredTeam> place(Caller caller, StoredTeam team, StoredUser user, Role role) {
        AuditEvent event =
                new Memberships(host.auditor()).event(caller, team.name(), user.username(), roleOf(user, team), role);
        return accounts.users
                .audited(any -> event)
                .update(user.key(), () -> OperationException.notFound("user", user.username()), latest -> {
                    List<TeamRole> places = new ArrayList<>(latest.teamRoles());
                    places.removeIf(place -> place.team().equals(team.name()));
                    if (role != Role.NONE) {
                        places.add(new TeamRole(team.name(), role));
                    }
                    return latest.withTeams(Checks.teamRoles(places));
                })
                .compose(saved -> credentials.changed(user.id()))
                .map(team);
    }

    /** A member whose team did not exist has no share of it yet, so every person is looked at. */
    private Future<Void> changed(StoredTeam team) {
        return credentials
                .changed(caller ->
                        caller.type() == Caller.Type.USER || caller.teams().contains(team.name()))
                .compose(done -> ownership.read());
    }

    private Future<StoredTeam> find(Caller caller, String given) {
        String name = given.toLowerCase(Locale.ROOT);
        return accounts.teams
                .find(name)
                .map(found -> found.filter(team -> sees(caller, name)).orElseThrow(missing(name)));
    }

    private static boolean sees(Caller caller, String team) {
        return caller.rights().stream().anyMatch(share -> share.jobKeys().isEmpty() || team.equals(share.team()));
    }

    private Future<Team> view(Caller caller, StoredTeam team) {
        return views(caller, List.of(team)).map(one -> one.get(0));
    }

    private Future<List<Team>> views(Caller caller, List<StoredTeam> teams) {
        boolean withMembers = caller.type() == Caller.Type.USER || caller.has(Scope.USERS_ADMIN);
        TeamChannels channels = new TeamChannels(host);
        return accounts.users
                .list(user -> !user.teamRoles().isEmpty())
                .compose(users -> host.offLoop(() -> teams.stream()
                        .map(team -> new Team(
                                team.name(),
                                team.jobKeys(),
                                team.runnerIds(),
                                team.grant(),
                                withMembers ? team.membersAmong(users) : List.of(),
                                team.channels().keySet().stream()
                                        .map(name -> channels.view(team, name))
                                        .toList(),
                                team.createdAt(),
                                null,
                                team.version(users)))
                        .toList()));
    }

    private static Role roleOf(StoredUser user, StoredTeam team) {
        return Memberships.roleIn(team.name(), user.teamRoles());
    }

    private Table<StoredTeam> teams(Caller caller, String action, Object diff) {
        return accounts.teams.audited(team -> event(caller, action, team, diff));
    }

    private AuditEvent event(Caller caller, String action, StoredTeam team, @Nullable Object diff) {
        return host.auditor().event(caller, action, "team", team.name(), diff).withTeam(team.name());
    }

    private static Supplier<OperationException> missing(String name) {
        return () -> OperationException.notFound("team", name);
    }
}
