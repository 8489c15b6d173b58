package dev.croniq.cluster;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.http.Body;
import dev.croniq.http.Replies;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.EventSink;
import dev.croniq.plugin.operations.Operations;
import dev.croniq.plugin.operations.Server;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * Runs each operation on the leader, wherever that is, so that an embedding application and plugins need not care.
 * All operations have one shape, a caller and a request, so one proxy serves those of today and those to come.
 */
final class PeerCalls {
    static final String PATH = "/peer/";

    /** An application's own call is not held to the limit of a request, but it must fit the heap. */
    private static final int MAX_CALL_BYTES = 256 << 20;

    /** These concern the node itself, or need no scheduler. */
    private static final Set<String> LOCAL = Set.of(
            "reload.reload",
            "server.version",
            "server.plugins",
            "language.validate",
            "language.format",
            "language.convert");

    record Call(Caller caller, JsonNode request) {}

    private record Target(String name, Object group, Method method) {
        /** Whether it takes a third argument of this type. */
        boolean takes(Class<?> type) {
            return method.getParameterCount() == 3 && method.getParameterTypes()[2] == type;
        }

        JavaType answer() {
            return Json.MAPPER.constructType(method.getGenericReturnType()).containedType(0);
        }

        Future<?> call(Object... arguments) {
            return (Future<?>) invoke(method, group, arguments);
        }
    }

    private final Compass compass;
    private final Map<String, Target> targets = new HashMap<>();
    private final Map<Method, Object> proxies = new HashMap<>();

    PeerCalls(Operations local, Compass compass, Supplier<Future<Server.Cluster>> nodes) {
        this.compass = compass;
        for (Method getter : Operations.class.getMethods()) {
            Object group = invoke(getter, local);
            Map<Method, Target> own = new HashMap<>();
            for (Method method : getter.getReturnType().getMethods()) {
                if (!method.isDefault()
                        && method.getReturnType() == Future.class
                        && method.getParameterCount() >= 2
                        && method.getParameterTypes()[0] == Caller.class) {
                    Target target = new Target(getter.getName() + "." + method.getName(), group, method);
                    targets.put(target.name(), target);
                    own.put(method, target);
                }
            }
            proxies.put(getter, proxy(getter.getReturnType(), (self, method, arguments) -> {
                if (method.isDefault()) {
                    return InvocationHandler.invokeDefault(self, method, arguments);
                }
                Target target = own.get(method);
                if (target == null || LOCAL.contains(target.name())) {
                    return invoke(method, group, arguments);
                }
                return switch (target.name()) {
                    case "server.cluster" -> target.call(arguments).compose(allowed -> nodes.get());
                    case "server.ready" -> ready(target, arguments);
                    default -> route(target, arguments);
                };
            }));
        }
    }

    Operations operations() {
        return proxy(
                Operations.class,
                (self, method, arguments) ->
                        proxies.containsKey(method) ? proxies.get(method) : invoke(method, this, arguments));
    }

    /** Answers a standby, whose secret has been checked. */
    void serve(HttpServerRequest request) {
        Promise<Void> abandoned = Promise.promise();
        request.response().closeHandler(closed -> abandoned.tryComplete());
        String name = request.path().substring(PATH.length());
        Target target = targets.get(name);
        boolean waits = target != null && target.takes(Future.class);
        Body.use(
                        request,
                        MAX_CALL_BYTES,
                        waits,
                        body -> call(name, body, abandoned.future()).map(Object.class::cast))
                .onComplete(
                        result -> {
                            if (!request.response().closed()) {
                                request.response().closeHandler(null).end(result == null ? "null" : Json.write(result));
                            }
                        },
                        failure -> Replies.refuse(request.response(), failure));
    }

    private Future<?> call(String name, Buffer body, Future<Void> abandoned) {
        Target target = targets.get(name);
        if (target == null) {
            throw OperationException.unavailable("the leader runs a version of Croniq without the operation " + name);
        }
        Call call = Json.read(body.toString(), Call.class);
        Object request =
                Json.MAPPER.convertValue(call.request(), target.method().getParameterTypes()[1]);
        return compass.settled().compose(standing -> {
            if (!(standing instanceof Standing.Leading)) {
                throw notLeading(standing);
            }
            Future<?> answer = target.takes(Future.class)
                    ? target.call(call.caller(), request, abandoned)
                    : target.call(call.caller(), request);
            return answer.map(Object.class::cast);
        });
    }

    private Future<?> route(Target target, Object[] arguments) {
        Standing now = compass.now();
        return now instanceof Standing.Changing
                ? compass.settled().compose(settled -> route(target, arguments, settled))
                : route(target, arguments, now);
    }

    private Future<?> route(Target target, Object[] arguments, Standing standing) {
        if (standing instanceof Standing.Leading) {
            return target.takes(EventSink.class) ? whileLeading(target.call(arguments)) : target.call(arguments);
        }
        if (standing instanceof Standing.Following following && !target.takes(EventSink.class)) {
            Future<?> abandoned = target.takes(Future.class)
                    ? (Future<?>) arguments[2]
                    : Promise.promise().future();
            return following
                    .leader()
                    .call(
                            target.name(),
                            new Call((Caller) arguments[0], Json.MAPPER.valueToTree(arguments[1])),
                            target.answer(),
                            abandoned);
        }
        return Future.failedFuture(notLeading(standing));
    }

    /** A standby is ready if what it is sent would be served. */
    private Future<?> ready(Target target, Object[] arguments) {
        Standing standing = compass.now();
        Future<?> answer = route(target, arguments, standing);
        return standing instanceof Standing.Following
                ? answer.timeout(3, TimeUnit.SECONDS)
                        .transform(result -> result.succeeded()
                                ? Future.succeededFuture(new Server.Ready("standby"))
                                : Future.failedFuture(
                                        result.cause() instanceof TimeoutException
                                                ? OperationException.unavailable("the leader does not answer")
                                                : result.cause()))
                : answer;
    }

    /** Only the leader has events, so a stream that stayed open would fall silent. */
    private Future<?> whileLeading(Future<?> stream) {
        Context home = Vertx.currentContext();
        CompletableFuture<Object> end = new CompletableFuture<>();
        Runnable unwatch = compass.watch(() -> end.completeExceptionally(notLeading(compass.now())));
        stream.onComplete(end::complete, end::completeExceptionally);
        return (home == null ? Future.fromCompletionStage(end) : Future.fromCompletionStage(end, home))
                .andThen(done -> unwatch.run());
    }

    static OperationException notLeading(Standing standing) {
        return OperationException.unavailable(
                standing instanceof Standing.Changing changing
                        ? changing.why()
                        : standing instanceof Standing.Stuck stuck
                                ? Secrets.maskUrls(stuck.why())
                                : "this node does not lead");
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static Object invoke(Method method, Object on, Object... arguments) {
        try {
            return method.invoke(on, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException refusal ? refusal : new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
