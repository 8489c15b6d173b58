package dev.croniq.plugin.operations;

import dev.croniq.runner.common.Glob;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a caller may do in one team, or overall.
 *
 * @param team null for overall
 * @param jobKeys globs of the jobs that the scopes hold for; none means all
 * @param runnerIds globs of the runners that are the caller's through the team
 */
public record Share(@Nullable String team, Set<Scope> scopes, List<String> jobKeys, List<String> runnerIds) {

    /** Globs that match no job and no runner, where an empty list would match all. */
    public static final List<String> NOTHING = List.of("");

    public boolean has(Scope scope) {
        return scopes.contains(scope) || scopes.contains(Scope.ADMIN);
    }

    public boolean covers(String jobKey) {
        return jobKeys.isEmpty() || Glob.matchesAny(jobKeys, jobKey);
    }

    public Share with(Set<Scope> scopes) {
        return new Share(team, scopes, jobKeys, runnerIds);
    }
}
