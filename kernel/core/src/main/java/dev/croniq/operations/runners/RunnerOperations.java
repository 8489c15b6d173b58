package dev.croniq.operations.runners;

import dev.croniq.engine.Engine;
import dev.croniq.feature.Auditor;
import dev.croniq.feature.Diff;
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
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

public record RunnerOperations(Scheduler scheduler, Vertx vertx, Auditor auditor) implements Runners {
    private static final Duration EVERY = Duration.ofSeconds(5);

    @Override
    public Future<List<RunnerView>> list(Caller caller, Operation.None request) {
        return scheduler
                .read(engine -> engine.work().runners(caller))
                .map(runners -> runners.stream().map(RunnerOperations::view).toList());
    }

    @Override
    public Future<RunnerView> get(Caller caller, Id request) {
        return scheduler.read(engine -> view(require(engine, caller, request)));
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
    public Future<RunnerView> drain(Caller caller, Id request) {
        return setDrained(caller, request, true);
    }

    @Override
    public Future<RunnerView> resume(Caller caller, Id request) {
        return setDrained(caller, request, false);
    }

    @Override
    public Future<Void> delete(Caller caller, Id request) {
        return scheduler.tell(engine -> find(engine, caller, request).ifPresent(runner -> {
            allow(engine, caller, "runner.delete", runner.profile(), null);
            engine.work().removeRunner(request.id());
        }));
    }

    private Future<RunnerView> setDrained(Caller caller, Id request, boolean drained) {
        return scheduler.ask(engine -> {
            RunnerProfile runner = require(engine, caller, request).profile();
            allow(
                    engine,
                    caller,
                    drained ? "runner.drain" : "runner.resume",
                    runner,
                    Map.of("drained", Diff.of(runner.drained(), drained)));
            return view(engine.work().drain(request.id(), drained));
        });
    }

    private void allow(Engine engine, Caller caller, String action, RunnerProfile runner, @Nullable Object diff) {
        runner.requireManagedBy(caller);
        engine.audit(
                auditor.event(caller, action, "runner", runner.id(), diff).withTeam(caller.teamOfRunner(runner.id())));
    }

    private static Optional<RunnerReport> find(Engine engine, Caller caller, Id request) {
        return engine.work().runners(caller).stream()
                .filter(runner -> runner.profile().id().equals(request.id()))
                .findAny();
    }

    private static RunnerReport require(Engine engine, Caller caller, Id request) {
        return find(engine, caller, request).orElseThrow(() -> OperationException.notFound("runner", request.id()));
    }

    private static RunnerView view(RunnerReport report) {
        RunnerProfile runner = report.profile();
        return new RunnerView(
                runner.id(),
                Status.valueOf(report.status().name()),
                runner.drained(),
                runner.capabilities(),
                runner.maxInflight(),
                report.inflight(),
                runner.lastSeenAt(),
                runner.tags());
    }
}
