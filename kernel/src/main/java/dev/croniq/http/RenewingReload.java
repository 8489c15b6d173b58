package dev.croniq.http;

import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operations;
import dev.croniq.plugin.operations.Reload;
import dev.croniq.plugin.operations.Scope;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A reload that takes in the server's certificate too, and warns if it could not. */
public record RenewingReload(Vertx vertx, Reload file, Callable<Optional<String>> renew) implements Reload {
    /** @param renew blocks, and answers what is wrong with the certificate */
    public static Operations addTo(Operations plain, Vertx vertx, Callable<Optional<String>> renew) {
        Reload reload = new RenewingReload(vertx, plain.reload(), renew);
        return (Operations) Proxy.newProxyInstance(
                Operations.class.getClassLoader(),
                new Class<?>[] {Operations.class},
                (self, method, arguments) ->
                        method.getReturnType() == Reload.class ? reload : method.invoke(plain, arguments));
    }

    @Override
    public Future<Result> reload(Caller caller, Request request) {
        caller.require(Scope.ADMIN);
        if (Boolean.TRUE.equals(request.dryRun())) {
            return file.reload(caller, request);
        }
        // The certificate comes first, since a fault in the Croniqfile must not let it expire.
        return vertx.executeBlocking(renew, false)
                .compose(problem -> file.reload(caller, request)
                        .map(result -> new Result(
                                result.applied(),
                                result.dryRun(),
                                result.diff(),
                                result.pendingRestart(),
                                Stream.concat(result.warnings().stream(), problem.stream())
                                        .toList())));
    }
}
