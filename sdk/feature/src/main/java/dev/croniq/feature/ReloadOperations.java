package dev.croniq.feature;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.croniqfile.Changes;
import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.croniqfile.Diagnostic;
import dev.croniq.feature.Configuration.FailedReload;
import dev.croniq.feature.Configuration.ReloadResult;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Plan;
import dev.croniq.plugin.operations.Reload;
import dev.croniq.port.Port;
import dev.croniq.port.ServerCertificate;
import dev.croniq.runner.shell.ShellRunner;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the server's own Croniqfile again. */
public final class ReloadOperations implements Reload {
    private static final Logger LOG = LoggerFactory.getLogger(ReloadOperations.class);

    private final Host host;
    private final Configuration configuration;
    private final BiFunction<Croniqfile, AuditEvent, Future<Void>> applyAlone;

    /** Reloads take turns, so that an older reading of the file is never applied after a newer one. */
    private Future<?> last = Future.succeededFuture();

    /** @param applyAlone puts a file in force on a node that shares it with no other */
    public ReloadOperations(Host host, BiFunction<Croniqfile, AuditEvent, Future<Void>> applyAlone) {
        this.host = host;
        this.configuration = host.configuration();
        this.applyAlone = applyAlone;
    }

    @Override
    public synchronized Future<Result> reload(Caller caller, Request request) {
        boolean dryRun = Boolean.TRUE.equals(request.dryRun());
        Future<Result> turn = last.transform(before -> host.offLoop(() -> read(dryRun)))
                .compose(reading -> configuration
                        .plan(reading.file(), request)
                        .onFailure(refusal -> {
                            if (!dryRun) {
                                failed(
                                        refusal instanceof OperationException
                                                ? ReloadResult.VALIDATION_ERROR
                                                : ReloadResult.APPLY_ERROR,
                                        refusal);
                            }
                        })
                        .compose(plan -> {
                            if (request.planId() != null && !plan.map(Plan::id).equals(Optional.of(request.planId()))) {
                                throw OperationException.conflict(
                                        "plan_changed",
                                        "the file or the server has changed since that plan, so nothing was applied; plan again");
                            }
                            Result result = reading.result(dryRun, plan);
                            return dryRun ? Future.succeededFuture(result) : apply(caller, reading.file(), result);
                        }));
        last = turn.mapEmpty();
        return turn;
    }

    private record Reading(
            Croniqfile file, String host, Diff diff, List<String> pendingRestart, List<String> warnings) {
        Result result(boolean dryRun, Optional<Plan> plan) {
            return new Result(
                    !dryRun,
                    dryRun,
                    file.sources().files().get(0).path(),
                    host,
                    plan.map(made -> dryRun ? made : made.appliedAs(0)).orElse(null),
                    diff,
                    pendingRestart,
                    warnings);
        }
    }

    private Reading read(boolean dryRun) {
        // The certificate comes first, since a fault in the Croniqfile must not let it expire.
        Optional<String> problem = dryRun
                ? Optional.empty()
                : host.port().flatMap(Port::certificate).flatMap(ServerCertificate::renew);
        if (configuration.path().isEmpty()) {
            throw OperationException.conflict("no_croniqfile", "the server was started without a Croniqfile");
        }
        try {
            Croniqfile file = configuration.read();
            Changes changes = Changes.between(configuration.file().definitions(), file.definitions());
            Diff diff = new Diff(changes.added(), changes.removed(), changes.changed(), changes.total());
            List<String> warnings = Stream.concat(file.warnings().stream().map(Diagnostic::summary), problem.stream())
                    .toList();
            return new Reading(file, ShellRunner.hostName(), diff, pendingRestart(file), warnings);
        } catch (CroniqfileException e) {
            if (!dryRun) {
                failed(ReloadResult.VALIDATION_ERROR, e);
            }
            throw e.refusal();
        }
    }

    private Future<Result> apply(Caller caller, Croniqfile file, Result result) {
        Diff diff = result.diff();
        AuditEvent event = host.auditor().event(caller, "config.reload", "config", "croniqfile", diff);
        return configuration
                .sharing()
                .map(cluster -> cluster.apply(file, event))
                .orElseGet(() -> applyAlone
                        .apply(file, event)
                        .onSuccess(applied -> configuration.reloadEnded(ReloadResult.SUCCESS, null)))
                .onFailure(fault -> failed(ReloadResult.APPLY_ERROR, fault))
                .map(applied -> {
                    LOG.info(
                            "Reloaded the Croniqfile: {} jobs added, {} removed, {} changed",
                            diff.added().size(),
                            diff.removed().size(),
                            diff.changed().size());
                    result.warnings().forEach(LOG::warn);
                    if (!result.pendingRestart().isEmpty()) {
                        LOG.warn("These settings change only at the next start: {}", result.pendingRestart());
                    }
                    return result;
                });
    }

    private void failed(ReloadResult result, Throwable cause) {
        LOG.error("The Croniqfile was not reloaded: {}", cause.getMessage());
        configuration.reloadEnded(result, new FailedReload(host.clock().instant(), String.valueOf(cause.getMessage())));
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
