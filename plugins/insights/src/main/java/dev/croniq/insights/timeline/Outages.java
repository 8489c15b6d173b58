package dev.croniq.insights.timeline;

import static java.util.Comparator.comparing;

import dev.croniq.feature.reports.Maintenance;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.operations.Timelines.Cause;
import dev.croniq.plugin.operations.Timelines.Outage;
import dev.croniq.plugin.store.Activity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The stretches in which nothing could run. */
final class Outages {
    private Outages() {}

    /** The server keeps no record of being down, so its outages are told from the fires that it skipped or made up for. */
    static Stream<Outage> ofServer(List<Activity.Outage> skipped, List<Activity.Run> runs) {
        Stream<Activity.Outage> caughtUp = runs.stream()
                .flatMap(run -> Stream.ofNullable(run.missedAt())
                        .map(missed -> new Activity.Outage(run.jobKey(), missed, Ids.timeOf(run.id()))));
        List<Outage> joined = new ArrayList<>();
        for (Activity.Outage next : Stream.concat(skipped.stream(), caughtUp)
                .filter(outage -> outage.to().isAfter(outage.from()))
                .sorted(comparing(Activity.Outage::from))
                .toList()) {
            int last = joined.size() - 1;
            if (last >= 0 && !next.from().isAfter(joined.get(last).to())) {
                Outage first = joined.get(last);
                joined.set(last, new Outage(first.from(), Bars.later(first.to(), next.to()), Cause.SERVER_DOWN, null));
            } else {
                joined.add(new Outage(next.from(), next.to(), Cause.SERVER_DOWN, null));
            }
        }
        return joined.stream();
    }

    /** The present switch and window. Earlier ones have left only their skips. */
    static Stream<Outage> ofMaintenance(Maintenance maintenance, Window window) {
        Instant planned = maintenance.windowStart() == null && maintenance.windowEnd() != null
                ? maintenance.updatedAt()
                : maintenance.windowStart();
        Instant plannedEnd = Objects.requireNonNullElse(maintenance.windowEnd(), window.to());
        return Stream.concat(
                Stream.ofNullable(maintenance.manualSince())
                        .map(since -> new Outage(since, window.to(), Cause.MAINTENANCE, null)),
                Stream.ofNullable(planned).map(start -> new Outage(start, plannedEnd, Cause.MAINTENANCE, null)));
    }

    static Stream<Outage> ofRunners(List<RunnerReport> runners, Window window) {
        return runners.stream()
                .filter(RunnerReport::silent)
                .map(RunnerReport::profile)
                .map(runner -> new Outage(runner.lastSeenAt(), window.now(), Cause.RUNNER_AWAY, runner.id()));
    }
}
