package dev.croniq.plugin.operations;

import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reading the Croniqfile again. */
public interface Reload {
    /** All or nothing: a file with an error is refused with 422, and the running one stays. */
    @Api(route = "POST /v1/admin/reload-config", scope = "admin", jobs = Api.JobRule.ALL, local = true)
    Future<Result> reload(Caller caller, Request request);

    /** @param planId refuses unless this is still the plan */
    record Request(@Nullable Boolean dryRun, @Nullable String planId) {
        public Request(boolean dryRun) {
            this(dryRun, null);
        }
    }

    /**
     * @param file the path that was read, on {@code host}
     * @param plan null without the plugin sources, or while no scheduler can be asked
     * @param pendingRestart settings that changed, and take effect only at the next start
     */
    record Result(
            boolean applied,
            boolean dryRun,
            String file,
            String host,
            @Nullable Plan plan,
            Diff diff,
            List<String> pendingRestart,
            List<String> warnings) {}

    /** @param total how many jobs the file has */
    record Diff(List<String> added, List<String> removed, List<String> changed, int total) {}
}
