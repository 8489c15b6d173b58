package dev.croniq.accounts;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Grant;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.Share;
import dev.croniq.runner.common.Glob;
import java.util.List;
import java.util.function.BiPredicate;

/** Keeps a caller from gaining rights by making, changing or acting as someone else. */
final class Rights {
    private Rights() {}

    /** Refuses unless the caller may do everything that the other may. */
    static void requireAllOf(Caller other, Caller caller) {
        for (Share share : other.rights()) {
            String team = share.team();
            if (team != null) {
                boolean ownPlace = other.id().equals(caller.id())
                        && caller.shares().stream()
                                .anyMatch(own ->
                                        team.equals(own.team()) && own.scopes().containsAll(share.scopes()));
                if (!ownPlace) {
                    requireAdminOf(team, caller);
                    share.scopes().forEach(caller::at);
                }
            } else if (!share.scopes().isEmpty()) {
                requireOverall(other.shares().isEmpty() ? other : other.withShares(List.of(share)), overall(caller));
            }
        }
    }

    static boolean isAdminOf(String team, Caller caller) {
        return caller.rights().stream()
                .anyMatch(share -> share.team() == null
                        ? share.has(Scope.ADMIN) && share.jobKeys().isEmpty()
                        : team.equals(share.team()) && share.has(Scope.TEAMS_ADMIN));
    }

    static void requireAdminOf(String team, Caller caller) {
        if (!isAdminOf(team, caller)) {
            throw OperationException.forbidden(
                    "%s is no admin of the team that this concerns".formatted(caller.name()));
        }
    }

    /** Whether it may learn of the other, whose name and limits tell of jobs. */
    static boolean sees(Caller caller, Caller other) {
        return caller.jobKeys().isEmpty()
                || other.rights().stream()
                        .allMatch(share -> share.team() == null
                                ? !caller.actsForTeams()
                                        && within(
                                                share.jobKeys(), overall(caller).jobKeys(), Glob::covers)
                                : caller.teams().contains(share.team()));
    }

    /** What a team gives stays in the team, so that it ends when the team loses it. */
    private static Caller overall(Caller caller) {
        return caller.shares().isEmpty()
                ? caller
                : caller.withShares(caller.shares().stream()
                                .filter(share -> share.team() == null)
                                .toList())
                        .withGrants(List.of());
    }

    private static void requireOverall(Caller other, Caller caller) {
        other.scopes().forEach(caller::require);
        if (!within(other.jobKeys(), caller.jobKeys(), Glob::covers)) {
            throw OperationException.forbidden("%s is limited to the jobs %s, and %s is not"
                    .formatted(caller.name(), String.join(", ", caller.jobKeys()), other.name()));
        }
        if (!within(other.capabilities(), caller.capabilities(), String::equals)) {
            throw OperationException.forbidden("%s is limited to the capabilities %s, and %s is not"
                    .formatted(caller.name(), String.join(", ", caller.capabilities()), other.name()));
        }
        if (!within(other.runnerIds(), caller.runnerIds(), Glob::covers)) {
            throw OperationException.forbidden("%s is limited to the runner ids %s, and %s is not"
                    .formatted(caller.name(), String.join(", ", caller.runnerIds()), other.name()));
        }
        for (Grant.For wanted : other.grants()) {
            if (!mayGive(caller, wanted)) {
                throw OperationException.forbidden("%s is granted runners, users, secrets or channels that %s is not"
                        .formatted(other.name(), caller.name()));
            }
        }
        // A runner id is a right as well as a limit: it brings the jobs that are pinned to it.
        if (caller.isLimited()
                && caller.runnerIds().isEmpty()
                && !other.runnerIds().isEmpty()) {
            throw OperationException.forbidden(
                    "%s is limited and has no runner ids, but %s has some".formatted(caller.name(), other.name()));
        }
    }

    /** Every admin may run commands anywhere, but only one of all jobs may hand out what is the server's. */
    private static boolean mayGive(Caller caller, Grant.For wanted) {
        Grant grant = wanted.grant();
        boolean secrets = !grant.env().isEmpty()
                || !grant.files().isEmpty()
                || !grant.channels().isEmpty();
        return (caller.has(Scope.ADMIN) && (caller.jobKeys().isEmpty() || !secrets))
                || caller.grants().stream()
                        .anyMatch(own -> within(wanted.jobKeys(), own.jobKeys(), Glob::covers)
                                && own.grant().covers(grant));
    }

    /** An empty list is no limit. */
    private static boolean within(List<String> inner, List<String> outer, BiPredicate<String, String> covers) {
        return outer.isEmpty()
                || (!inner.isEmpty()
                        && inner.stream().allMatch(item -> outer.stream().anyMatch(own -> covers.test(own, item))));
    }
}
