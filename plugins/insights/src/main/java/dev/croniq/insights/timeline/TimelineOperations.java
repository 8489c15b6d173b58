package dev.croniq.insights.timeline;

import dev.croniq.feature.Host;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.Timelines;
import io.vertx.core.Future;

public record TimelineOperations(Host host) implements Timelines {
    private static final int USUAL_PAGE = 25;
    private static final int LARGEST_PAGE = 100;

    @Override
    public Future<Timeline> get(Caller caller, Query request) {
        Window window = Window.of(request, host.clock().instant());
        int offset = Checks.within("offset", request.offset(), 0, 0, Integer.MAX_VALUE);
        int limit = Checks.within("limit", request.limit(), USUAL_PAGE, 1, LARGEST_PAGE);
        return host.withJobs(caller, jobs -> jobs)
                .compose(jobs -> host.read(scheduler -> new Scene(
                        host,
                        caller,
                        request,
                        window,
                        jobs,
                        scheduler.runners().stream()
                                .filter(runner -> caller.has(Scope.RUNNERS_READ)
                                        && runner.profile().isShownTo(caller))
                                .toList(),
                        scheduler.maintenance())))
                .compose(scene -> request.rows() == Rows.RUNNERS
                        ? new RunnerRows(scene).page(offset, limit)
                        : new JobRows(scene).page(offset, limit));
    }
}
