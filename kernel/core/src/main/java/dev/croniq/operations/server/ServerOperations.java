package dev.croniq.operations.server;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.engine.Engine;
import dev.croniq.feature.Auditor;
import dev.croniq.feature.Build;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.Diff;
import dev.croniq.feature.reports.Maintenance;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Server;
import dev.croniq.plugin.operations.Versions;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Store;
import dev.croniq.runtime.commits.Scheduler;
import dev.croniq.runtime.plugins.Plugins;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** @param label says which installation this is, such as {@code staging} */
public record ServerOperations(
        Scheduler scheduler,
        Store store,
        InstantSource clock,
        Auditor auditor,
        Configuration configuration,
        Plugins plugins,

        @Nullable String label)
        implements Server {
    private static final long PATIENCE_SECONDS = 2;
    private static final Document.Key ANY_DOCUMENT = new Document.Key("ready", "ready");

    @Override
    public Future<Health> health(Caller caller, Operation.None request) {
        return promptly(scheduler.read(engine -> {
            Map<RunnerReport.Status, Long> runners = engine.work().runners().stream()
                    .collect(Collectors.groupingBy(RunnerReport::status, Collectors.counting()));
            Instant since = engine.maintenance().activeSince(engine.now());
            return new Health(
                    "ok",
                    runners.getOrDefault(RunnerReport.Status.ONLINE, 0L),
                    runners.getOrDefault(RunnerReport.Status.STALE, 0L),
                    runners.getOrDefault(RunnerReport.Status.STOPPED, 0L),
                    runners.getOrDefault(RunnerReport.Status.DEAD, 0L),
                    engine.load().queued(),
                    engine.load().running(),
                    new MaintenanceBrief(since != null, since));
        }));
    }

    @Override
    public Future<Ready> ready(Caller caller, Operation.None request) {
        // An idle scheduler commits nothing, so only a read can tell whether the store is there.
        return promptly(scheduler
                .read(Engine::now)
                .compose(now -> store.documents().find(ANY_DOCUMENT))
                .map(new Ready("leader")));
    }

    /** Anybody may read the cause, so it must hold no secret. */
    private <T> Future<T> promptly(Future<T> answer) {
        return answer.timeout(PATIENCE_SECONDS, TimeUnit.SECONDS).recover(failure -> {
            String cause = failure instanceof TimeoutException
                    ? "the store has not answered for %d seconds".formatted(PATIENCE_SECONDS)
                    : OperationException.from(failure).getMessage();
            return Future.failedFuture(OperationException.unavailable(
                    Secrets.maskUrls(configuration.secrets().mask(cause))));
        });
    }

    @Override
    public Future<Version> version(Caller caller, Operation.None request) {
        Build build = Build.CURRENT;
        return Future.succeededFuture(new Version(build.version(), build.commit(), build.time(), label));
    }

    @Override
    public Future<MaintenanceView> maintenance(Caller caller, Operation.None request) {
        return scheduler.read(ServerOperations::maintenanceOf);
    }

    @Override
    public Future<MaintenanceView> setMaintenance(Caller caller, SetMaintenance request) {
        if (request.windowStart() != null
                && request.windowEnd() != null
                && !request.windowEnd().isAfter(request.windowStart())) {
            throw OperationException.invalid(
                    "invalid_window", "window_end", "window_end must be later than window_start");
        }
        String note = request.note() == null ? null : Checks.text("note", request.note());
        return scheduler.ask(engine -> {
            Versions.require(request.ifMatch(), engine.maintenance().version(), "setting", "maintenance");
            Instant end = request.windowEnd();
            // A window that has ended may come back with the rest of the setting.
            if (end != null
                    && !end.isAfter(engine.now())
                    && !end.equals(engine.maintenance().windowEnd())) {
                throw OperationException.invalid(
                        "invalid_window", "window_end", "window_end has passed; it is now " + engine.now());
            }
            // Planning a window says nothing of held work, so only a plain "off" lets that run.
            boolean held = engine.maintenance().held() && !Boolean.FALSE.equals(request.manualActive());
            Instant manualSince = held || Boolean.TRUE.equals(request.manualActive())
                    ? requireNonNullElse(engine.maintenance().manualSince(), engine.now())
                    : null;
            MaintenanceView before = maintenanceOf(engine);
            engine.setMaintenance(new Maintenance(
                    manualSince, request.windowStart(), request.windowEnd(), note, caller.name(), engine.now(), held));
            engine.audit(auditor.event(
                    caller,
                    "maintenance.update",
                    "maintenance",
                    "server",
                    Diff.between(before, maintenanceOf(engine))));
            return maintenanceOf(engine);
        });
    }

    @Override
    public Future<Held> held(Caller caller, Operation.None request) {
        return scheduler.held(engine -> {});
    }

    @Override
    public Future<Held> dropHeld(Caller caller, DropHeld request) {
        List<String> patterns = Checks.names("job_keys", request.jobKeys());
        boolean alerts = Boolean.TRUE.equals(request.alerts());
        if (patterns.isEmpty() && !alerts) {
            throw OperationException.invalidValue("job_keys", "must name a job, unless alerts is true");
        }
        return scheduler.held(engine -> {
            engine.heldWork().drop(patterns, alerts, caller.name());
            engine.audit(auditor.event(caller, "maintenance.drop", "maintenance", "server", request));
        });
    }

    private static MaintenanceView maintenanceOf(Engine engine) {
        Maintenance set = engine.maintenance();
        Instant since = set.activeSince(engine.now());
        return new MaintenanceView(
                set.manualSince() != null,
                set.windowStart(),
                set.windowEnd(),
                set.note(),
                since != null,
                since,
                set.updatedBy(),
                set.updatedAt(),
                set.held(),
                set.version());
    }

    @Override
    public Future<Cluster> cluster(Caller caller, Operation.None request) {
        Node only = new Node(
                "single",
                "localhost",
                null,
                NodeRole.LEADER,
                true,
                Build.CURRENT.version(),
                clock.instant(),
                0,
                false,
                null,
                configuration
                        .failedReload()
                        .map(failed -> failed.shownTo(caller))
                        .orElse(null));
        return Future.succeededFuture(new Cluster(0, List.of(only)));
    }

    @Override
    public Future<List<PluginView>> plugins(Caller caller, Operation.None request) {
        return Future.succeededFuture(plugins.list().stream()
                .map(plugin -> new PluginView(
                        plugin.getPluginId(), plugin.getVersion(), plugin.getPluginDescription(), plugin.getProvider()))
                .toList());
    }
}
