package dev.croniq.feature.reports;

import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Routing;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What work asks of a runner.
 *
 * @param pinned whether the job itself names the runner, which then needs a title to its id
 */
public record Needs(
        List<String> require,
        List<String> exclude,
        @Nullable String runnerId,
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
                routing.runnerId() != null,
                job.command() != null);
    }

    public boolean areMetBy(String runner, Title title, Collection<String> capabilities) {
        return command == capabilities.contains(Routing.SHELL_RUNNER)
                && (runnerId == null || runnerId.equals(runner))
                && (!pinned || title.getsPinnedJobs())
                && capabilities.containsAll(require)
                && Collections.disjoint(capabilities, exclude);
    }
}
