package dev.croniq.runtime.operations;

import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Explanations;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.runtime.Services;
import io.vertx.core.Future;

record ExplainOperations(Services services) implements Explanations {

    @Override
    public Future<Explanation> explain(Caller caller, Question request) {
        caller.require(Scope.EXECUTIONS_READ);
        caller.requireJob(request.jobKey());
        return services.scheduler()
                .read(engine -> new Inquiry(services, engine, request.jobKey()))
                .compose(inquiry -> inquiry.answer(request.at()));
    }
}
