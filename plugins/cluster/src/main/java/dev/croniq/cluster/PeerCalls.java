package dev.croniq.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Call;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Declaration;
import dev.croniq.plugin.operations.Operations;
import dev.croniq.plugin.operations.Server;
import dev.croniq.port.Body;
import dev.croniq.port.Replies;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** Runs each operation on the leader, wherever that is, so that an embedding application and plugins need not care. */
final class PeerCalls {
    static final String PATH = "/peer/";

    /** An application's own call is not held to the limit of a request, but it must fit the heap. */
    private static final int MAX_CALL_BYTES = 256 << 20;

    /** A call as it goes from one node to another. */
    record Sent(Caller caller, JsonNode request) {}

    private final Operations own;
    private final CurrentNodeState current;
    private final Function<Caller, Future<Server.Cluster>> nodes;
    private final Map<String, Declaration> byName = new ConcurrentHashMap<>();

    PeerCalls(Operations own, CurrentNodeState current, Function<Caller, Future<Server.Cluster>> nodes) {
        this.own = own;
        this.current = current;
        this.nodes = nodes;
    }

    Future<Object> route(Call call) {
        return switch (call.operation().name()) {
            case "Server.cluster" ->
                own.call(call).compose(allowed -> nodes.apply(call.caller())).map(Object.class::cast);
            case "Server.ready" -> ready(call);
            default ->
                call.operation().api().local()
                        ? own.call(call)
                        : current.now() instanceof NodeState.Changing
                                ? current.settled().compose(settled -> route(call, settled))
                                : route(call, current.now());
        };
    }

    /** Answers a standby, whose secret has been checked. */
    void serve(HttpServerRequest request) {
        Promise<Void> abandoned = Promise.promise();
        request.response().closeHandler(closed -> abandoned.tryComplete());
        String name = request.path().substring(PATH.length());
        if (byName.isEmpty()) {
            own.declarations().forEach(declared -> byName.put(declared.name(), declared));
        }
        Declaration operation = byName.get(name);
        boolean waits = operation != null && operation.form() == Declaration.Form.WAITING;
        Body.use(
                        request,
                        MAX_CALL_BYTES,
                        waits,
                        body -> operation == null
                                ? Future.failedFuture(OperationException.unavailable("the leader has no operation "
                                        + name + "; it runs another version of Croniq, or lacks a plugin"))
                                : call(operation, Json.read(body.toString(), Sent.class), abandoned.future()))
                .onComplete(
                        result -> {
                            if (!request.response().closed()) {
                                request.response().closeHandler(null).end(result == null ? "null" : Json.write(result));
                            }
                        },
                        failure -> Replies.refuse(request.response(), failure));
    }

    private Future<Object> call(Declaration operation, Sent sent, Future<Void> abandoned) {
        Call call = new Call(
                operation,
                sent.caller(),
                Json.MAPPER.convertValue(sent.request(), operation.request()),
                abandoned,
                null);
        return current.settled()
                .compose(standing -> standing instanceof NodeState.Leading
                        ? own.call(call)
                        : Future.failedFuture(notLeading(standing)));
    }

    private Future<Object> route(Call call, NodeState standing) {
        if (standing instanceof NodeState.Leading) {
            return call.events() == null ? own.call(call) : whileLeading(own.call(call));
        }
        return standing instanceof NodeState.Following following && call.events() == null
                ? following.leader().call(call)
                : Future.failedFuture(notLeading(standing));
    }

    /** A standby is ready if what it is sent would be served. */
    private Future<Object> ready(Call call) {
        NodeState standing = current.now();
        return standing instanceof NodeState.Following following
                ? following
                        .leader()
                        .callOnce(call)
                        .timeout(3, TimeUnit.SECONDS)
                        .transform(result -> result.succeeded()
                                ? Future.succeededFuture(new Server.Ready("standby"))
                                : Future.failedFuture(
                                        result.cause() instanceof TimeoutException
                                                ? OperationException.unavailable("the leader does not answer")
                                                : result.cause()))
                : route(call, standing);
    }

    /** Only the leader has events, so a stream that stayed open would fall silent. */
    private Future<Object> whileLeading(Future<Object> stream) {
        Context home = Vertx.currentContext();
        CompletableFuture<Object> end = new CompletableFuture<>();
        Runnable unwatch = current.watch(() -> end.completeExceptionally(notLeading(current.now())));
        stream.onComplete(end::complete, end::completeExceptionally);
        return (home == null ? Future.fromCompletionStage(end) : Future.fromCompletionStage(end, home))
                .andThen(done -> unwatch.run());
    }

    static OperationException notLeading(NodeState standing) {
        return OperationException.unavailable(
                standing instanceof NodeState.Changing changing
                        ? changing.why()
                        : standing instanceof NodeState.Stuck stuck
                                ? Secrets.maskUrls(stuck.why())
                                : "this node does not lead");
    }
}
