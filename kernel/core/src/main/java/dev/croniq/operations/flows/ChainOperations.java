package dev.croniq.operations.flows;

import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Chains;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.runtime.commits.Scheduler;
import io.vertx.core.Future;
import java.util.List;
import java.util.Locale;

public record ChainOperations(Scheduler scheduler) implements Chains {

    @Override
    public Future<List<Step>> steps(Caller caller, Jobs.Key request) {
        return scheduler.read(engine -> engine
                .stepsAround(engine.catalog().job(request.jobKey()).job().key())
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
