package dev.croniq.operations.server;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.croniqfile.Changes;
import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.croniqfile.Diagnostic;
import dev.croniq.feature.Auditor;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.Configuration.FailedReload;
import dev.croniq.feature.Configuration.ReloadResult;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Reload;
import dev.croniq.runtime.commits.Scheduler;
import io.vertx.core.Future;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

public final class ReloadOperations implements Reload {
    private static final Logger LOG = LoggerFactory.getLogger(ReloadOperations.class);

    private final Scheduler scheduler;
    private final InstantSource clock;
    private final Auditor auditor;
    private final Configuration configuration;
    /** Blocks, and answers what is wrong with the port's certificate. */
    private final Callable<Optional<String>> renewCertificate;
    /** Reloads take turns, so that an older reading of the file is never applied after a newer one. */
    private Future<?> last = Future.succeededFuture();

    public ReloadOperations(
            Scheduler scheduler,
            InstantSource clock,
            Auditor auditor,
            Configuration configuration,
            Callable<Optional<String>> renewCertificate) {
        this.renewCertificate = renewCertificate;
        this.scheduler = scheduler;
        this.clock = clock;
        this.auditor = auditor;
        this.configuration = configuration;
    }

    @Override
    public synchronized Future<Result> reload(Caller caller, Request request) {
        boolean dryRun = Boolean.TRUE.equals(request.dryRun());
        Future<Result> turn = last.transform(before -> scheduler.offLoop(() -> read(dryRun)))
                .compose(reading -> dryRun ? Future.succeededFuture(reading.result()) : apply(caller, reading));
        last = turn;
        return turn;
    }

    private record Reading(Croniqfile file, Result result) {}

    private Reading read(boolean dryRun) throws Exception {
        // The certificate comes first, since a fault in the Croniqfile must not let it expire.
        Optional<String> problem = dryRun ? Optional.empty() : renewCertificate.call();
        if (configuration.path().isEmpty()) {
            throw OperationException.conflict("no_croniqfile", "the server was started without a Croniqfile");
        }
        try {
            Croniqfile file = configuration.read();
            Changes changes = Changes.between(configuration.current().definitions(), file.definitions());
            Diff diff = new Diff(changes.added(), changes.removed(), changes.changed(), changes.total());
            List<String> warnings = Stream.concat(file.warnings().stream().map(Diagnostic::summary), problem.stream())
                    .toList();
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
        AuditEvent event = auditor.event(caller, "config.reload", "config", "croniqfile", diff);
        var cluster = configuration.sharing();
        if (cluster.isPresent()) {
            return cluster.get().apply(reading.file(), event);
        }
        return scheduler
                .tell(engine -> {
                    engine.applyFile(
                            reading.file().definitions(), reading.file().secrets());
                    // After a failed commit the next term starts from the old file, as the caller is told.
                    engine.afterCommit(() -> configuration.adopt(reading.file()));
                    engine.audit(event);
                })
                .onSuccess(applied -> configuration.reloadEnded(ReloadResult.SUCCESS, null));
    }

    private void failed(ReloadResult result, Throwable cause) {
        LOG.error("The Croniqfile was not reloaded: {}", cause.getMessage());
        configuration.reloadEnded(result, new FailedReload(clock.instant(), String.valueOf(cause.getMessage())));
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
