package dev.croniq.operations.runners;

import dev.croniq.feature.Auditor;
import dev.croniq.feature.reports.RunnerProfile;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Repeat;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.EventSink;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Runners;
import dev.croniq.runtime.commits.Scheduler;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

public record RunnerOperations(Scheduler scheduler, Vertx vertx, Auditor auditor) implements Runners {
    private static final Duration EVERY = Duration.ofSeconds(5);

    @Override
    public Future<List<RunnerView>> list(Caller caller, Operation.None request) {
        return scheduler
                .read(engine -> engine.work().runners())
                .map(runners -> runners.stream().map(RunnerOperations::view).toList());
    }

    @Override
    public Future<RunnerView> get(Caller caller, Id request) {
        return list(caller, new Operation.None())
                .map(all -> all.stream()
                        .filter(runner -> runner.runnerId().equals(request.id()))
                        .findAny()
                        .orElseThrow(() -> OperationException.notFound("runner", request.id())));
    }

    @Override
    public Future<Void> stream(Caller caller, Operation.None request, EventSink events) {
        return Repeat.until(
                vertx,
                events.closed(),
                () -> list(caller, request)
                        .compose(runners -> events.send("runners", runners))
                        .map(Optional.of(EVERY)));
    }

    @Override
    public Future<Void> delete(Caller caller, Id request) {
        return scheduler.tell(engine -> engine.work().runners().stream()
                .map(RunnerReport::profile)
                .filter(runner -> runner.id().equals(request.id()))
                .forEach(runner -> {
                    // Another client's runner may hold attempts of any job.
                    if (!caller.id().equals(runner.clientId())) {
                        caller.requireAllJobs();
                    }
                    engine.work().removeRunner(runner.id());
                    engine.audit(auditor.event(caller, "runner.delete", "runner", runner.id(), null));
                }));
    }

    private static RunnerView view(RunnerReport report) {
        RunnerProfile runner = report.profile();
        return new RunnerView(
                runner.id(),
                Status.valueOf(report.status().name()),
                runner.capabilities(),
                runner.maxInflight(),
                report.inflight(),
                runner.lastSeenAt(),
                runner.tags());
    }
}
