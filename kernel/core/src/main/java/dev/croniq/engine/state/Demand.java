package dev.croniq.engine.state;

import dev.croniq.feature.reports.KeyFilter;
import dev.croniq.feature.reports.Needs;
import dev.croniq.plugin.model.Job;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that decides which runners may take an execution, and when. Many jobs share one, so a poll looks at a few demands
 * rather than at every job.
 *
 * @param wantedBy those of the runners' job-key filters that let the job through
 */
public record Demand(
        Needs needs,
        List<KeyFilter> wantedBy,
        Job.Priority priority,
        @Nullable String group) {
    public static Demand of(Lane lane, Collection<KeyFilter> filters) {
        Job job = lane.job.job();
        List<KeyFilter> wantedBy = new ArrayList<>(1);
        for (KeyFilter filter : filters) {
            if (filter.allows(job.key())) {
                wantedBy.add(filter);
            }
        }
        return new Demand(
                Needs.of(job, lane.key.require(), lane.key.runnerId()),
                wantedBy,
                lane.key.purpose() == Lane.Purpose.BACKFILL ? Job.Priority.LOW : job.priority(),
                job.group());
    }

    public boolean isMetBy(Poll poll) {
        return wantedBy.contains(poll.filter) && needs.areMetBy(poll.runner.id(), poll.title, poll.capabilities);
    }
}
