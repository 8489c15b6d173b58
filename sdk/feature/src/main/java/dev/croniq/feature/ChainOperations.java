package dev.croniq.feature;

import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Chains;
import dev.croniq.plugin.operations.Jobs;
import io.vertx.core.Future;
import java.util.List;
import java.util.Locale;

public record ChainOperations(Host host) implements Chains {
    @Override
    public Future<List<Step>> steps(Caller caller, Jobs.Key request) {
        return host.read(scheduler -> scheduler
                .stepsAround(scheduler.job(request.jobKey()).job().key())
                .stream()
                .filter(step -> caller.mayUse(step.jobKey()))
                .map(step -> new Step(
                        step.jobKey(),
                        step.after().jobs(),
                        step.after().on().name().toLowerCase(Locale.ROOT),
                        step.waitingFor()))
                .toList());
    }
}
