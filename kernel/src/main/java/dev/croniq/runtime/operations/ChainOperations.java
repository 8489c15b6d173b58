package dev.croniq.runtime.operations;

import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Chains;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.runtime.Services;
import io.vertx.core.Future;
import java.util.List;
import java.util.Locale;

record ChainOperations(Services services) implements Chains {

    @Override
    public Future<List<Step>> steps(Caller caller, Jobs.Key request) {
        caller.require(Scope.JOBS_READ);
        caller.requireJob(request.jobKey());
        return services.scheduler()
                .read(engine -> engine
                        .chains()
                        .around(engine.catalog().job(request.jobKey()).job().key())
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
