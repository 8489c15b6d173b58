package dev.croniq.accounts;

import dev.croniq.feature.Auditor;
import dev.croniq.feature.Diff;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Role;
import dev.croniq.plugin.operations.TeamRole;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Who joins or leaves a team shows in that team's audit log, by whichever way it happens. */
record Memberships(Auditor auditor) {

    static Role roleIn(String team, List<TeamRole> places) {
        return places.stream()
                .filter(place -> place.team().equals(team))
                .map(TeamRole::role)
                .findAny()
                .orElse(Role.NONE);
    }

    AuditEvent event(Caller caller, String team, String username, Role before, Role after) {
        String action = after == Role.NONE ? "team.remove_member" : "team.set_member";
        return auditor.event(caller, action, "team", team, Map.of(username, Diff.of(before, after)))
                .withTargetName(team)
                .withTeam(team);
    }

    /** Follows a change of the user, whose own entry is not for the teams to read. */
    Future<?> record(Caller caller, String username, List<TeamRole> before, List<TeamRole> after) {
        return Future.all(Stream.concat(before.stream(), after.stream())
                .map(TeamRole::team)
                .distinct()
                .filter(team -> roleIn(team, before) != roleIn(team, after))
                .map(team -> auditor.record(event(caller, team, username, roleIn(team, before), roleIn(team, after))))
                .toList());
    }
}
