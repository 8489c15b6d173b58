package dev.croniq.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.croniq.http.BridgeAddresses.Call;
import dev.croniq.http.BridgeAddresses.Feed;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Credential;
import dev.croniq.plugin.operations.EventSink;
import dev.croniq.port.Budget;
import dev.croniq.port.Connection;
import dev.croniq.port.Replies;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.handler.sockjs.SockJSSocket;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client of the bridge: its calls that wait for an answer, and the streams that it listens to. */
final class BridgeSession {
    private static final Logger LOG = LoggerFactory.getLogger(BridgeSession.class);
    private static final int MAX_OPEN_CALLS = 10_000;

    /** What a call takes while it is open, besides its message. */
    private static final int CALL_BYTES = 1 << 10;

    private static final int POLICY_VIOLATION = 1008;

    private record Reply(
            String type, String address, @Nullable Object body) {}

    private record Event(String type, String address, Map<String, String> headers, Object body) {}

    /** @param body what HTTP would answer */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    private record Refusal(
            String type,
            @Nullable String address,
            @JsonProperty("failureCode") int failureCode,
            @JsonProperty("failureType") String failureType,
            String message,
            Map<String, Object> body) {}

    private final SockJSSocket socket;
    private final Connection connection;
    private final Credential credential;
    private final Map<String, BridgeAddresses.Target> targets;
    private final Context home = requireNonNull(Vertx.currentContext());
    /** Each is completed if the socket closes before its call is answered. */
    private final Set<Promise<Void>> openCalls = ConcurrentHashMap.newKeySet();

    private final Map<String, Subscription> subscriptions = new ConcurrentHashMap<>();
    private Runnable stopWatching = () -> {};
    private volatile boolean ended;

    BridgeSession(SockJSSocket socket, Credential credential, BridgeAddresses addresses) {
        this.socket = socket;
        connection = Connection.of(socket.routingContext().request());
        this.credential = credential;
        targets = addresses.all();
    }

    void watch() {
        // Vert.x is about to set a handler of its own, which would log each broken connection as an error.
        home.runOnContext(later -> socket.exceptionHandler(failure -> {
            LOG.debug("A bridge connection broke: {}", failure.toString());
            close("the connection broke, or a message was too large");
        }));
        stopWatching = credential.onRevoked(() -> close(Replies.revoked().getMessage()));
    }

    void call(JsonObject message) {
        if (ended) {
            return;
        }
        String address = message.getString("address");
        String replyAddress = message.getString("replyAddress");
        Promise<Void> abandoned = Promise.promise();
        openCalls.add(abandoned);
        Future.succeededFuture()
                .compose(start -> {
                    Call call = target(address, replyAddress);
                    return counted(
                            call.waits(),
                            () -> call.operation()
                                    .call(credential.caller(), field(message, "body"), abandoned.future()));
                })
                .onComplete((result, failure) -> {
                    // From here on the call is not abandoned: its answer may reach the client.
                    openCalls.remove(abandoned);
                    if (failure != null) {
                        refuse(replyAddress, failure);
                    } else if (replyAddress != null) {
                        write(new Reply("rec", replyAddress, result));
                    }
                });
    }

    /** The headers are the request, since a registration has no body. */
    void subscribe(JsonObject message) {
        String address = message.getString("address");
        if (ended || !(targets.get(address) instanceof Feed feed)) {
            refuse(address, OperationException.notFound("stream", address));
            return;
        }
        unsubscribe(message);
        Subscription subscription = new Subscription(address);
        subscriptions.put(address, subscription);
        Future.succeededFuture()
                .compose(start -> {
                    Budget.Share share = connection.capacity().stream();
                    subscription.closed().onComplete(over -> share.release());
                    return counted(
                            true,
                            () -> feed.operation().call(credential.caller(), field(message, "headers"), subscription));
                })
                .onComplete((done, failure) -> {
                    subscriptions.remove(address, subscription);
                    if (subscription.closed.tryComplete() && failure != null) {
                        refuse(address, failure);
                    }
                });
    }

    void unsubscribe(JsonObject message) {
        Subscription subscription = subscriptions.remove(message.getString("address"));
        if (subscription != null) {
            subscription.closed.tryComplete();
        }
    }

    /** Withdraws what waits. Call it on the socket's thread, where polls are answered too. */
    void end() {
        ended = true;
        stopWatching.run();
        openCalls.forEach(Promise::tryComplete);
        subscriptions.values().forEach(subscription -> subscription.closed.tryComplete());
    }

    /** Ends the session without waiting for the client to agree. */
    private void close(String reason) {
        home.runOnContext(now -> {
            if (!ended) {
                end();
                socket.close(POLICY_VIOLATION, reason);
            }
        });
    }

    /** Counts the message that has just come for as long as the work lasts, or refuses it. */
    private <T> Future<T> counted(boolean lasting, Supplier<Future<T>> work) {
        Budget budget = connection.capacity().requests;
        Budget.Share share = lasting ? budget.lastingShare() : budget.share();
        share.growTo(CALL_BYTES + connection.traffic().messageWeight());
        return Future.succeededFuture().compose(start -> work.get()).andThen(done -> share.release());
    }

    private Call target(String address, @Nullable String replyAddress) {
        if (!(targets.get(address) instanceof Call call)) {
            throw OperationException.notFound("address", address);
        }
        if (call.waits() && replyAddress == null) {
            throw OperationException.invalid("missing_field", "replyAddress", address + " needs a replyAddress");
        }
        if (openCalls.size() > MAX_OPEN_CALLS) {
            throw new OperationException(429, "too_many_calls", "too many calls wait on this connection");
        }
        return call;
    }

    private static Object field(JsonObject message, String name) {
        return requireNonNullElse(message.getMap().get(name), Map.of());
    }

    private void refuse(@Nullable String address, Throwable failure) {
        if (!ended) {
            OperationException refusal = OperationException.from(failure);
            write(new Refusal(
                    "err", address, refusal.status(), "RECIPIENT_FAILURE", refusal.getMessage(), refusal.body()));
        }
    }

    private Future<Void> write(Object message) {
        byte[] json;
        try {
            json = Json.MAPPER.writeValueAsBytes(message);
        } catch (JsonProcessingException e) {
            close(OperationException.from(e).getMessage());
            return Future.failedFuture(Replies.streamClosed());
        }
        if (ended || connection.isClosed()) {
            return Future.failedFuture(Replies.streamClosed());
        }
        int length = json.length;
        connection.queued(length);
        return socket.write(Buffer.buffer(json)).andThen(written -> connection.sent(length));
    }

    private final class Subscription implements EventSink {
        final Promise<Void> closed = Promise.promise();
        private final String address;

        Subscription(String address) {
            this.address = address;
        }

        @Override
        public void open() {}

        @Override
        public Future<Void> send(String event, Object data) {
            return closed.future().isComplete()
                    ? Future.failedFuture(Replies.streamClosed())
                    : write(new Event("rec", address, Map.of("event", event), data))
                            .recover(broken -> Future.failedFuture(Replies.streamClosed()));
        }

        @Override
        public Future<Void> closed() {
            return closed.future();
        }
    }
}
