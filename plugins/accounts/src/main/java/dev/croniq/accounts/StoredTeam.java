package dev.croniq.accounts;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Grant;
import dev.croniq.plugin.operations.Role;
import dev.croniq.plugin.operations.Teams;
import dev.croniq.plugin.operations.Versions;
import dev.croniq.runner.common.Glob;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Its members are kept with the users.
 *
 * @param channels the definition of each, by its name
 * @param edits counted for its version, which must tell nothing of the channels' secrets
 */
@RecordBuilder
record StoredTeam(
        String name,
        List<String> jobKeys,
        List<String> runnerIds,
        Grant grant,
        Map<String, String> channels,
        Instant createdAt,
        long edits)
        implements StoredTeamBuilder.With {

    /** What an admin has given it, and the audit log may show. */
    record Holdings(String name, List<String> jobKeys, List<String> runnerIds, Grant grant) {}

    Holdings holdings() {
        return new Holdings(name, jobKeys, runnerIds, grant);
    }

    List<Teams.Member> membersAmong(List<StoredUser> users) {
        return users.stream()
                .map(user -> new Teams.Member(user.username(), Memberships.roleIn(name, user.teamRoles())))
                .filter(member -> member.role() != Role.NONE)
                .toList();
    }

    String version(List<StoredUser> users) {
        return Versions.of(createdAt, edits, membersAmong(users));
    }

    StoredTeam checkedAmong(List<StoredTeam> all) {
        if (jobKeys.isEmpty()) {
            throw OperationException.invalidValue(
                    "job_keys", "must name the team's jobs, such as %s:*".formatted(name));
        }
        if (!Glob.coverAll(runnerIds, grant.runners())) {
            throw OperationException.invalidValue("grant.runners", "must lie within the team's own runner_ids");
        }
        requireOwn("job_keys", StoredTeam::jobKeys, all);
        requireOwn("runner_ids", StoredTeam::runnerIds, all);
        return this;
    }

    private void requireOwn(String field, Function<StoredTeam, List<String>> globs, List<StoredTeam> all) {
        for (String own : globs.apply(this)) {
            if (own.contains(",")) {
                throw OperationException.invalidValue(
                        field, "has a comma in '%s'; give each pattern apart".formatted(own));
            }
            for (StoredTeam other : all) {
                for (String taken : other.name.equals(name) ? List.<String>of() : globs.apply(other)) {
                    if (Glob.overlap(own, taken)) {
                        throw OperationException.conflict(
                                "owned",
                                "'%s' in %s overlaps '%s', which the team %s owns"
                                        .formatted(own, field, taken, other.name));
                    }
                }
            }
        }
    }
}
