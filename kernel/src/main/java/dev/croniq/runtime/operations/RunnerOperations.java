package dev.croniq.runtime.operations;

import dev.croniq.engine.RunnerProfile;
import dev.croniq.engine.RunnerReport;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.EventSink;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Runners;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.runtime.Services;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

record RunnerOperations(Services services) implements Runners {
    private static final Duration EVERY = Duration.ofSeconds(5);

    @Override
    public Future<List<RunnerView>> list(Caller caller, Operation.None request) {
        caller.require(Scope.RUNNERS_READ);
        return services.scheduler()
                .read(engine -> engine.work().runners())
                .map(runners -> runners.stream().map(RunnerOperations::view).toList());
    }

    @Override
    public Future<Void> stream(Caller caller, Operation.None request, EventSink events) {
        caller.require(Scope.RUNNERS_READ);
        return Rounds.run(
                services.vertx(),
                events,
                () -> list(caller, request)
                        .compose(runners -> events.send("runners", runners))
                        .map(Optional.of(EVERY)));
    }

    @Override
    public Future<Void> delete(Caller caller, Id request) {
        caller.require(Scope.RUNNERS_WRITE);
        return services.scheduler()
                .tell(engine -> engine.work().runners().stream()
                        .map(RunnerReport::profile)
                        .filter(runner -> runner.id().equals(request.id()))
                        .forEach(runner -> {
                            // Another client's runner may hold attempts of any job.
                            if (!caller.id().equals(runner.clientId())) {
                                caller.requireAllJobs();
                            }
                            engine.work().removeRunner(runner.id());
                            engine.audit(
                                    services.auditor().event(caller, "runner.delete", "runner", runner.id(), null));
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
