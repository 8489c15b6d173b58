package dev.croniq.http;

import dev.croniq.plugin.input.Requests;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Names each mounted operation on the bridge after its route: {@code GET /v1/jobs/{job_key}} is {@code croniq.jobs.get}. */
final class BridgeAddresses {
    /** An operation, which reads its request from a message's body. */
    sealed interface Target {}

    /** @param waits whether it may hand out work, which would be lost without a reply */
    record Call(Operation.Waiting<Object, ?> operation, boolean waits) implements Target {}

    record Feed(Operation.Streaming<Object> operation) implements Target {}

    private record Offer(HttpMethod method, String path, Target target) {}

    private final List<Offer> offers = new ArrayList<>();
    private @Nullable Map<String, Target> byAddress;

    <Q, R> void offer(
            HttpMethod method,
            String path,
            Mount<R> mount,
            Class<Q> type,
            Operation.Waiting<Q, R> call,
            boolean waits) {
        Operation.Waiting<Object, R> operation =
                (caller, body, abandoned) -> call.call(caller, read(mount, caller, body, type), abandoned);
        add(new Offer(method, path, new Call(operation, waits)));
    }

    <Q> void offer(String path, Mount<Void> mount, Class<Q> type, Operation.Streaming<Q> stream) {
        Feed feed = new Feed((caller, body, events) -> stream.call(caller, read(mount, caller, body, type), events));
        add(new Offer(HttpMethod.GET, path, feed));
    }

    /** Where two routes come to one name, the first has it. */
    synchronized Map<String, Target> all() {
        if (byAddress == null) {
            byAddress = offers.stream()
                    .collect(Collectors.toUnmodifiableMap(this::address, Offer::target, (first, later) -> first));
        }
        return byAddress;
    }

    private synchronized void add(Offer offer) {
        offers.add(offer);
        byAddress = null;
    }

    private static <Q> Q read(Mount<?> mount, Caller caller, Object body, Class<Q> type) {
        mount.requireScope(caller);
        return Requests.convert(body, type);
    }

    private String address(Offer offer) {
        String name = offer.path().replaceAll("^/v1\\b|/\\{\\w+}", "").replace('/', '.');
        return "croniq" + name + (offer.target() instanceof Feed ? "" : verb(offer));
    }

    private String verb(Offer offer) {
        boolean hasMembers = offers.stream().anyMatch(other -> other.path().startsWith(offer.path() + "/{"));
        return switch (offer.method().name()) {
            case "GET" -> hasMembers ? ".list" : ".get";
            case "POST" -> hasMembers ? ".create" : "";
            case "DELETE" -> ".delete";
            default -> ".update";
        };
    }
}
