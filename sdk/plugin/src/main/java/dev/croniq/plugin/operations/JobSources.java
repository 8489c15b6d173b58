package dev.croniq.plugin.operations;

import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Croniqfiles that are sent to the server and stored, each under a name. A caller reaches a source only if it may use all of its jobs.
 */
@ProvidedBy("sources")
public interface JobSources {

    /** The name of the server's own Croniqfile. */
    String SERVER = "server";

    @Api(route = "GET /v1/sources", scope = "jobs:read", jobs = Api.JobRule.OWN_CHECK)
    Future<List<SourceView>> list(Caller caller, Operation.None request);

    /** Newest first. */
    @Api(route = "GET /v1/sources/{name}/versions", scope = "jobs:read", jobs = Api.JobRule.OWN_CHECK)
    Future<List<Version>> history(Caller caller, Named request);

    @Api(route = "GET /v1/sources/{name}/diff", scope = "jobs:read", jobs = Api.JobRule.OWN_CHECK)
    Future<List<Plan.Change>> diff(Caller caller, Between request);

    /** The Croniqfile as it was last applied, to edit and apply again. */
    @Api(route = "GET /v1/sources/{name}/text", scope = "jobs:apply", jobs = Api.JobRule.OWN_CHECK)
    Future<SourceText> text(Caller caller, Named request);

    /** A dry run of {@link #apply}, for a key that can change nothing. */
    @Api(route = "POST /v1/sources/{name}/plan", scope = "jobs:read", jobs = Api.JobRule.OWN_CHECK, query = true)
    Future<Plan> plan(Caller caller, Draft request);

    /** All or nothing. */
    @Api(route = "PUT /v1/sources/{name}", scope = "jobs:apply", jobs = Api.JobRule.OWN_CHECK)
    Future<Plan> apply(Caller caller, Apply request);

    /** Applies the files of an earlier version, with the caller's present rights, and undoes the renames since. */
    @Api(route = "POST /v1/sources/{name}/rollback", scope = "jobs:apply", jobs = Api.JobRule.OWN_CHECK)
    Future<Plan> rollback(Caller caller, Rollback request);

    /** Its jobs are retired. Its history stays, so a rollback undoes this. */
    @Api(route = "DELETE /v1/sources/{name}", scope = "jobs:apply", jobs = Api.JobRule.OWN_CHECK)
    Future<Plan> delete(Caller caller, Delete request);

    /** @param imports for each import, as it is written, the paths of the files that it stands for */
    record SentFile(String path, String text, @Nullable Map<String, List<String>> imports) {}

    /**
     * @param files the Croniqfile first
     * @param adopt whether it takes over jobs and calendars that were made through the API
     */
    record Draft(
            String name, List<SentFile> files, @Nullable Boolean adopt) {}

    /** @param planId refuses unless this is still the plan */
    record Apply(
            String name,
            List<SentFile> files,
            @Nullable Boolean adopt,
            @Nullable String commit,
            @Nullable Boolean dryRun,
            @Nullable String planId) {}

    /** @param version by default the one before the latest, unless the latest is a rollback itself */
    record Rollback(
            String name,
            @Nullable Integer version,
            @Nullable Boolean dryRun,
            @Nullable String planId) {}

    record Delete(
            String name, @Nullable Boolean dryRun, @Nullable String planId) {}

    record Named(String name) {}

    /** @param withheld why there is no text */
    record SourceText(@Nullable String text, @Nullable String withheld) {}

    /** By default {@code to} is the latest version, and {@code from} the one before {@code to}. */
    record Between(
            String name, @Nullable Integer from, @Nullable Integer to) {}

    /**
     * @param latest null for the server's own file
     * @param problem why some of it is not in force
     */
    record SourceView(
            String name,
            int jobs,
            @Nullable Version latest,
            @Nullable String problem) {}

    /** @param restored the version that a rollback went back to */
    record Version(
            int version,
            Cause cause,
            @Nullable Integer restored,
            String by,
            Instant at,
            @Nullable String commit,
            int jobs,
            int changes) {

        public enum Cause {
            APPLY,
            ROLLBACK,
            DELETE
        }
    }
}
