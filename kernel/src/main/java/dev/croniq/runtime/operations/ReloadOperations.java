package dev.croniq.runtime.operations;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.croniqfile.Changes;
import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.croniqfile.Diagnostic;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Reload;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.runtime.Configuration;
import dev.croniq.runtime.Configuration.FailedReload;
import dev.croniq.runtime.Configuration.ReloadResult;
import dev.croniq.runtime.Services;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

final class ReloadOperations implements Reload {
    private static final Logger LOG = LoggerFactory.getLogger(ReloadOperations.class);

    private final Services services;
    private final Configuration configuration;
    /** Reloads take turns, so that an older reading of the file is never applied after a newer one. */
    private Future<?> last = Future.succeededFuture();

    ReloadOperations(Services services) {
        this.services = services;
        this.configuration = services.configuration();
    }

    @Override
    public synchronized Future<Result> reload(Caller caller, Request request) {
        caller.require(Scope.ADMIN);
        caller.requireAllJobs();
        if (configuration.path().isEmpty()) {
            throw OperationException.conflict("no_croniqfile", "the server was started without a Croniqfile");
        }
        boolean dryRun = Boolean.TRUE.equals(request.dryRun());
        Future<Result> turn = last.transform(before -> services.vertx().executeBlocking(() -> read(dryRun), false))
                .compose(reading -> dryRun ? Future.succeededFuture(reading.result()) : apply(caller, reading));
        last = turn;
        return turn;
    }

    private record Reading(Croniqfile file, Result result) {}

    private Reading read(boolean dryRun) {
        try {
            Croniqfile file = configuration.read();
            Changes changes = Changes.between(configuration.current().definitions(), file.definitions());
            Diff diff = new Diff(changes.added(), changes.removed(), changes.changed(), changes.total());
            List<String> warnings =
                    file.warnings().stream().map(Diagnostic::summary).toList();
            return new Reading(file, new Result(!dryRun, dryRun, diff, pendingRestart(file), warnings));
        } catch (CroniqfileException e) {
            if (!dryRun) {
                failed(ReloadResult.VALIDATION_ERROR, e);
            }
            Diagnostic first = e.errors().get(0);
            throw new OperationException(
                    422,
                    "invalid_croniqfile",
                    e.getMessage(),
                    Map.of("file", first.file(), "line", first.line(), "column", first.column()));
        }
    }

    private Future<Result> apply(Caller caller, Reading reading) {
        Diff diff = reading.result().diff();
        return putInForce(caller, reading, diff)
                .onFailure(fault -> failed(ReloadResult.APPLY_ERROR, fault))
                .map(applied -> {
                    LOG.info(
                            "Reloaded the Croniqfile: {} jobs added, {} removed, {} changed",
                            diff.added().size(),
                            diff.removed().size(),
                            diff.changed().size());
                    reading.result().warnings().forEach(LOG::warn);
                    if (!reading.result().pendingRestart().isEmpty()) {
                        LOG.warn(
                                "These settings change only at the next start: {}",
                                reading.result().pendingRestart());
                    }
                    return reading.result();
                });
    }

    private Future<Void> putInForce(Caller caller, Reading reading, Diff diff) {
        var cluster = configuration.sharing();
        if (cluster.isPresent()) {
            return cluster.get()
                    .apply(reading.file())
                    .compose(
                            shared -> services.auditor().record(caller, "config.reload", "config", "croniqfile", diff));
        }
        return services.scheduler()
                .tell(engine -> {
                    engine.applyFile(
                            reading.file().definitions(), reading.file().secrets());
                    // After a failed commit the next term starts from the old file, as the caller is told.
                    engine.afterCommit(() -> configuration.adopt(reading.file()));
                    engine.audit(services.auditor().event(caller, "config.reload", "config", "croniqfile", diff));
                })
                .onSuccess(applied -> configuration.reloadEnded(ReloadResult.SUCCESS, null));
    }

    private void failed(ReloadResult result, Throwable cause) {
        LOG.error("The Croniqfile was not reloaded: {}", cause.getMessage());
        configuration.reloadEnded(
                result, new FailedReload(services.clock().instant(), String.valueOf(cause.getMessage())));
    }

    private List<String> pendingRestart(Croniqfile file) {
        JsonNode before = Json.MAPPER.valueToTree(configuration.settings());
        JsonNode after = Json.MAPPER.valueToTree(file.settings());
        return after.properties().stream()
                .filter(setting -> !setting.getValue().equals(before.get(setting.getKey())))
                .map(Map.Entry::getKey)
                .toList();
    }
}
