package dev.croniq.accounts;

import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Grant;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.Share;
import dev.croniq.runner.common.Glob;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An account only names its teams, which alone gives it no job. This adds what those teams own at present. */
record TeamRights(Accounts accounts) {

    static Share placeIn(String team, Set<Scope> scopes) {
        return new Share(team, scopes, Share.NOTHING, Share.NOTHING);
    }

    Future<Caller> fill(Caller caller) {
        if (caller.shares().isEmpty()) {
            return Future.succeededFuture(caller);
        }
        List<Future<Optional<StoredTeam>>> found = caller.shares().stream()
                .map(share -> Optional.ofNullable(share.team())
                        .map(accounts.teams::find)
                        .orElseGet(() -> Future.succeededFuture(Optional.empty())))
                .toList();
        return Future.all(found).compose(all -> {
            List<Optional<StoredTeam>> teams =
                    found.stream().map(Future::result).toList();
            return caller.type() == Caller.Type.USER
                    ? Future.succeededFuture(ofPerson(caller, teams))
                    : accounts.clients
                            .get(caller.id(), Grants::invalid)
                            .map(client -> ofClient(caller, client, teams.get(0).orElseThrow(Grants::invalid)));
        });
    }

    private static Caller ofPerson(Caller person, List<Optional<StoredTeam>> teams) {
        List<Share> shares = new ArrayList<>();
        List<Grant.For> grants = new ArrayList<>();
        for (int i = 0; i < teams.size(); i++) {
            Share share = person.shares().get(i);
            if (share.team() == null) {
                shares.add(share);
            }
            teams.get(i).ifPresent(team -> {
                shares.add(new Share(team.name(), share.scopes(), team.jobKeys(), within(team.runnerIds(), List.of())));
                if (share.has(Scope.TEAMS_ADMIN)) {
                    grants.add(new Grant.For(team.jobKeys(), team.grant()));
                }
            });
        }
        return person.withShares(shares).withGrants(grants);
    }

    /** What the team has lost, its clients lose too. */
    private static Caller ofClient(Caller caller, StoredClient client, StoredTeam team) {
        List<String> jobs = within(team.jobKeys(), client.jobKeys());
        Share share = new Share(team.name(), caller.scopes(), jobs, within(team.runnerIds(), client.runners()));
        return caller.withShares(List.of(share))
                .withGrants(List.of(new Grant.For(jobs, client.granted().within(team.grant()))));
    }

    /** @param wanted none means all that are owned */
    private static List<String> within(List<String> owned, List<String> wanted) {
        List<String> globs = wanted.isEmpty() ? owned : Glob.common(owned, wanted);
        return globs.isEmpty() ? Share.NOTHING : globs;
    }
}
