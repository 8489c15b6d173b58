package dev.croniq.plugin.operations;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Job;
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
 * @param grants what it may reach on the machines, beyond what its scopes give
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
        List<Grant.For> grants,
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
        this(type, id, name, scopes, jobKeys, capabilities, List.of(), List.of(), null);
    }

    /** The same identity and limits. */
    public Caller with(Set<Scope> scopes, @Nullable Instant until) {
        return new Caller(type, id, name, scopes, jobKeys, capabilities, runnerIds, grants, until);
    }

    /**
     * The one check of who may set a command, or what decides where it runs and what it reads.
     *
     * @param old the job that is edited, whose hidden values the new one may keep; null if it keeps nothing
     * @return the job, held to the caller's runners, which the dispatcher then honours
     */
    public Job confine(@Nullable Job old, Job job) {
        if (has(Scope.ADMIN)) {
            // An admin's edit must not set a team's command loose on every runner.
            List<String> within = job.routing().within();
            String pin = job.routing().runnerId();
            boolean kept = within != null && job.command() != null && (pin == null || Glob.matchesAny(within, pin));
            return kept ? job : job.withRouting(job.routing().withWithin(null));
        }
        String objection = "lacks the scope admin or a grant of runners, which it takes to set a command,"
                + " or the metadata or routing of a job that has one";
        for (Grant.For held : grants) {
            Grant grant = held.grant();
            if (held.holdsFor(job.key()) && !grant.runners().isEmpty()) {
                boolean foreign = old != null
                        && old.command() != null
                        && (!grant.holds(old)
                                || grant.objection(old, old.command()).isPresent());
                Command command = job.command();
                objection = foreign
                        ? "may not change what this job runs, since its command reaches beyond the grant"
                        : command == null ? null : grant.objection(job, command).orElse(null);
                if (objection == null) {
                    return job.withRouting(job.routing().withWithin(command == null ? null : grant.runners()));
                }
            }
        }
        throw OperationException.forbidden(name + " " + objection);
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
