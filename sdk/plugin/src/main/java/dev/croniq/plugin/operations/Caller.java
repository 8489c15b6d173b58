package dev.croniq.plugin.operations;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Job;
import dev.croniq.runner.common.Glob;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who asks for an operation. It has each of its scopes for each of its jobs, so a check of the two is always safe. Where
 * its rights differ by team, it shows only what they have in common, and {@link #at} gives the part that has a scope.
 *
 * @param id the user's or API client's id; a runner id belongs to it
 * @param name the user's or client's name, for people to read
 * @param jobKeys globs of the jobs that it may see and touch; none means all
 * @param capabilities the capabilities that its runners may offer; none means any
 * @param runnerIds globs of the ids that its runners may have; none means any
 * @param grants what it may reach on the machines, beyond what its scopes give
 * @param shares its rights team by team; none if it is in no team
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
        List<Share> shares,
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
        this(type, id, name, scopes, jobKeys, capabilities, List.of(), List.of(), List.of(), null);
    }

    /** The same identity and limits. Where its rights differ by team, call {@link #at} first. */
    public Caller with(Set<Scope> scopes, @Nullable Instant until) {
        List<Share> kept = shares.isEmpty()
                ? shares
                : inForce().map(share -> share.with(scopes)).toList();
        return new Caller(type, id, name, scopes, jobKeys, capabilities, runnerIds, grants, kept, until);
    }

    public Caller withGrants(List<Grant.For> grants) {
        return new Caller(type, id, name, scopes, jobKeys, capabilities, runnerIds, grants, shares, until);
    }

    /** The same identity, with these rights in place of its scopes, jobs and runner ids. */
    public Caller withShares(List<Share> shares) {
        return narrowed(shares, shares);
    }

    /** The same caller, limited to the jobs for which it has this scope. It is refused if there are none. */
    public Caller at(Scope scope) {
        if (has(scope)) {
            return this;
        }
        Caller able = narrowed(
                shares, shares.stream().filter(share -> share.has(scope)).toList());
        able.require(scope);
        return able;
    }

    private Caller narrowed(List<Share> all, List<Share> chosen) {
        Set<Scope> common = chosen.stream()
                .flatMap(share -> share.scopes().stream())
                .filter(scope -> chosen.stream().allMatch(share -> share.has(scope)))
                .collect(Collectors.toUnmodifiableSet());
        List<String> jobs = union(chosen, Share::jobKeys);
        return new Caller(
                type, id, name, common, jobs, capabilities, union(chosen, Share::runnerIds), grants, all, until);
    }

    private static List<String> union(List<Share> shares, Function<Share, List<String>> globs) {
        if (shares.stream().map(globs).anyMatch(List::isEmpty)) {
            return List.of();
        }
        List<String> all = shares.stream()
                .map(globs)
                .flatMap(List::stream)
                .filter(glob -> !glob.isEmpty())
                .distinct()
                .toList();
        return all.isEmpty() ? Share.NOTHING : all;
    }

    /** All of its rights, as shares, even if it is in no team. */
    public List<Share> rights() {
        return shares.isEmpty() ? List.of(new Share(null, scopes, jobKeys, runnerIds)) : shares;
    }

    private Stream<Share> inForce() {
        return rights().stream().filter(share -> scopes.stream().allMatch(share::has));
    }

    /** The teams in which it has its scopes. */
    public List<String> teams() {
        return inForce().map(Share::team).filter(Objects::nonNull).toList();
    }

    /** Whether it has its scopes only as a part of teams. */
    public boolean actsForTeams() {
        return inForce().allMatch(share -> share.team() != null);
    }

    /** The one of its teams that owns the runner. */
    public @Nullable String teamOfRunner(String runnerId) {
        return inForce()
                .filter(share -> share.team() != null && Glob.matchesAny(share.runnerIds(), runnerId))
                .findAny()
                .map(Share::team)
                .orElse(null);
    }

    /** Whether one of its jobs could match this glob. */
    public boolean touches(String glob) {
        return jobKeys.isEmpty() || jobKeys.stream().anyMatch(own -> Glob.overlap(own, glob));
    }

    public boolean has(Scope scope, String jobKey) {
        return rights().stream().anyMatch(share -> share.has(scope) && share.covers(jobKey));
    }

    /**
     * The one check of who may set a command, or what decides where it runs and what it reads.
     *
     * @param old the job that is edited, whose hidden values the new one may keep; null if it keeps nothing
     * @return the job, held to the caller's runners, which the dispatcher then honours
     */
    public Job confine(@Nullable Job old, Job job) {
        if (has(Scope.ADMIN, job.key())) {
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
                    knows(jobKey)
                            ? "%s may see the job %s, but lacks the role for this in its team".formatted(name, jobKey)
                            : "%s is limited to the jobs %s".formatted(name, listed(jobKeys)));
        }
    }

    /** For what was found by its id. If its job is hidden from the caller, it is as if there were no such thing. */
    public void requireJob(String jobKey, String what, Object id) {
        if (!knows(jobKey)) {
            throw OperationException.notFound(what, id);
        }
        requireJob(jobKey);
    }

    /** Whether it has any right to the job, in whichever team. */
    public boolean knows(String jobKey) {
        return rights().stream().anyMatch(share -> share.covers(jobKey));
    }

    /** For a message about these jobs, which tells that there are others but does not name them. */
    public List<String> named(List<String> keys) {
        return keys.stream()
                .map(key -> knows(key) ? key : "jobs of others")
                .distinct()
                .toList();
    }

    private static String listed(List<String> globs) {
        return globs.equals(Share.NOTHING) ? "(none)" : String.join(", ", globs);
    }

    public void requireRunner(String runnerId) {
        if (!runnerIds.isEmpty() && !Glob.matchesAny(runnerIds, runnerId)) {
            throw OperationException.forbidden("%s is limited to the runner ids %s, so it cannot be '%s'"
                    .formatted(name, listed(runnerIds), runnerId));
        }
    }

    /** For what concerns every job, such as maintenance. */
    public void requireAllJobs() {
        if (!jobKeys.isEmpty()) {
            throw OperationException.forbidden(
                    "this concerns all jobs, and %s is limited to %s".formatted(name, listed(jobKeys)));
        }
    }
}
