package dev.croniq.engine;

import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Routing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that decides which runners may take an execution, and when. Many jobs share one, so a poll looks at a few demands
 * rather than at every job.
 *
 * @param pinned the job itself names the runner, which a share of an {@code each} job does not
 * @param wantedBy those of the runners' job-key filters that let the job through
 */
record Demand(
        List<String> require,
        List<String> exclude,
        @Nullable String runnerId,
        boolean pinned,
        boolean command,
        List<KeyFilter> wantedBy,
        Job.Priority priority,
        @Nullable String group) {

    static Demand of(Lane lane, Collection<KeyFilter> filters) {
        Job job = lane.job.job();
        boolean pinned = job.routing().runnerId() != null;
        if (lane.key.runnerId() != null) {
            job = job.withRouting(job.routing().withRunnerId(lane.key.runnerId()));
        }
        if (lane.key.purpose() == Lane.Purpose.BACKFILL) {
            job = job.withPriority(Job.Priority.LOW);
        }
        List<String> require = lane.key.require().isEmpty()
                ? job.routing().require()
                : Stream.concat(job.routing().require().stream(), lane.key.require().stream())
                        .toList();
        List<KeyFilter> wantedBy = new ArrayList<>(1);
        for (KeyFilter filter : filters) {
            if (filter.allows(job.key())) {
                wantedBy.add(filter);
            }
        }
        return of(job, pinned, require, wantedBy);
    }

    /** What the job itself asks, whatever the runners' filters. */
    static Demand of(Job job) {
        return of(job, job.routing().runnerId() != null, job.routing().require(), List.of());
    }

    private static Demand of(Job job, boolean pinned, List<String> require, List<KeyFilter> wantedBy) {
        return new Demand(
                require,
                job.routing().exclude(),
                job.routing().runnerId(),
                pinned,
                job.command() != null,
                wantedBy,
                job.priority(),
                job.group());
    }

    boolean isMetBy(Poll poll) {
        return wantedBy.contains(poll.filter) && suits(poll.runner.id(), poll.title, poll.capabilities);
    }

    boolean suits(String runner, Title title, Collection<String> capabilities) {
        return command == capabilities.contains(Routing.SHELL_RUNNER)
                && (runnerId == null || runnerId.equals(runner))
                && (!pinned || title.getsPinnedJobs())
                && capabilities.containsAll(require)
                && Collections.disjoint(capabilities, exclude);
    }
}
