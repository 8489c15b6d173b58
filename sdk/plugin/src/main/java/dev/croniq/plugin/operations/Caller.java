package dev.croniq.plugin.operations;

import dev.croniq.plugin.OperationException;
import dev.croniq.runner.common.Glob;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who asks for an operation.
 *
 * @param id the user's or API client's id; a runner id belongs to it
 * @param name the user's or client's name, for people to read
 * @param jobKeys globs of the jobs that it may see and touch; none means all
 * @param capabilities the capabilities that its runners may offer; none means any
 * @param runnerIds globs of the ids that its runners may have; none means any
 * @param until when the personal token that it came with expires
 */
public record Caller(
        Type type,
        String id,
        String name,
        Set<Scope> scopes,
        List<String> jobKeys,
        List<String> capabilities,
        List<String> runnerIds,
        @Nullable Instant until) {
    /** The process itself: embedded use and local commands. */
    public static final Caller SYSTEM =
            new Caller(Type.SYSTEM, "system", "system", Set.of(Scope.ADMIN), List.of(), List.of());

    /** Whoever calls a route that needs no credential. */
    public static final Caller ANONYMOUS =
            new Caller(Type.ANONYMOUS, "anonymous", "anonymous", Set.of(), List.of(), List.of());

    public enum Type {
        USER,
        APIKEY,
        SYSTEM,
        ANONYMOUS
    }

    public Caller(
            Type type, String id, String name, Set<Scope> scopes, List<String> jobKeys, List<String> capabilities) {
        this(type, id, name, scopes, jobKeys, capabilities, List.of(), null);
    }

    /** The same identity and limits. */
    public Caller with(Set<Scope> scopes, @Nullable Instant until) {
        return new Caller(type, id, name, scopes, jobKeys, capabilities, runnerIds, until);
    }

    public boolean isLimited() {
        return !jobKeys.isEmpty() || !capabilities.isEmpty() || !runnerIds.isEmpty();
    }

    public boolean has(Scope scope) {
        return scopes.contains(scope) || scopes.contains(Scope.ADMIN);
    }

    public void require(Scope scope) {
        if (!has(scope)) {
            throw OperationException.forbidden("%s lacks the scope %s".formatted(name, scope));
        }
    }

    public boolean mayUse(String jobKey) {
        return jobKeys.isEmpty() || Glob.matchesAny(jobKeys, jobKey);
    }

    public void requireJob(String jobKey) {
        if (!mayUse(jobKey)) {
            throw OperationException.forbidden(
                    "%s is limited to the jobs %s".formatted(name, String.join(", ", jobKeys)));
        }
    }

    public void requireRunner(String runnerId) {
        if (!runnerIds.isEmpty() && !Glob.matchesAny(runnerIds, runnerId)) {
            throw OperationException.forbidden("%s is limited to the runner ids %s, so it cannot be '%s'"
                    .formatted(name, String.join(", ", runnerIds), runnerId));
        }
    }

    /** For what concerns every job, such as maintenance. */
    public void requireAllJobs() {
        if (!jobKeys.isEmpty()) {
            throw OperationException.forbidden(
                    "this concerns all jobs, and %s is limited to %s".formatted(name, String.join(", ", jobKeys)));
        }
    }
}
