package dev.croniq.feature.reports;

import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Routing;
import dev.croniq.runner.common.Glob;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What work asks of a runner.
 *
 * @param within globs of the runner ids that are granted to it; null means any
 * @param pinned whether the job itself names its runners, which then need a title to their ids
 */
public record Needs(
        List<String> require,
        List<String> exclude,
        @Nullable String runnerId,
        @Nullable List<String> within,
        boolean pinned,
        boolean command) {
    public static Needs of(Job job) {
        return of(job, List.of(), null);
    }

    /** With what one execution adds. */
    public static Needs of(Job job, List<String> alsoRequire, @Nullable String onlyRunnerId) {
        Routing routing = job.routing();
        return new Needs(
                alsoRequire.isEmpty()
                        ? routing.require()
                        : Stream.concat(routing.require().stream(), alsoRequire.stream())
                                .toList(),
                routing.exclude(),
                onlyRunnerId == null ? routing.runnerId() : onlyRunnerId,
                routing.within(),
                routing.runnerId() != null || routing.within() != null,
                job.command() != null);
    }

    /** A source holds such a job to no runners at all. */
    public boolean lacksSecret() {
        return within != null && within.isEmpty();
    }

    public boolean isGranted(String runner) {
        return within == null || Glob.matchesAny(within, runner);
    }

    public boolean areMetBy(String runner, Title title, Collection<String> capabilities) {
        return command == capabilities.contains(Routing.SHELL_RUNNER)
                && (runnerId == null || runnerId.equals(runner))
                && isGranted(runner)
                && (!pinned || title.getsPinnedJobs())
                && capabilities.containsAll(require)
                && Collections.disjoint(capabilities, exclude);
    }
}
