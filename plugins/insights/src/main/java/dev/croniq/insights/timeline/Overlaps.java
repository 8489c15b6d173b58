package dev.croniq.insights.timeline;

import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Job.Overlap;
import dev.croniq.plugin.operations.Timelines.Bar;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** What a job's limit on runs at once makes of its coming fires. */
final class Overlaps {
    private Overlaps() {}

    /** @param fires in the order of their starts */
    static List<Bar> resolved(Job job, List<Bar> fires) {
        int most = job.overlap() == Overlap.ALLOW ? job.maxConcurrent() : 1;
        if (most <= 0) {
            return fires;
        }
        List<Bar> runs = new ArrayList<>();
        for (Bar fire : fires) {
            int index = runs.size() - most;
            Bar earlier = index < 0 ? null : runs.get(index);
            if (earlier == null || !earlier.end().isAfter(fire.start())) {
                runs.add(fire);
            } else if (job.overlap() == Overlap.REPLACE || earlier.count() > 1 || fire.count() > 1) {
                // Fires that are counted by column have no single run that could be moved or dropped.
                runs.set(index, during(earlier, earlier.start(), Bars.later(earlier.start(), fire.start())));
                runs.add(fire);
            } else if (job.overlap() != Overlap.SKIP) {
                runs.add(during(fire, earlier.end(), earlier.end().plus(Duration.between(fire.start(), fire.end()))));
            }
        }
        return runs;
    }

    private static Bar during(Bar bar, Instant start, Instant end) {
        return new Bar(start, end, bar.kind(), 0, bar.count(), 0, bar.jobKey(), null, null);
    }
}
