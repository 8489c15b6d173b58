package dev.croniq.plugin.operations;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import org.jspecify.annotations.Nullable;

/**
 * One call of an operation.
 *
 * @param abandoned for one that waits
 * @param events for one that streams
 */
public record Call(
        Declaration operation,
        Caller caller,
        Object request,
        @Nullable Future<Void> abandoned,
        @Nullable EventSink events) {
    public Call(Declaration operation, Caller caller, Object request) {
        this(operation, caller, request, null, null);
    }

    /** As the operation's method takes them. */
    public Object[] arguments() {
        return switch (operation.form()) {
            case PLAIN -> new Object[] {caller, request};
            case WAITING ->
                new Object[] {
                    caller, request, abandoned == null ? Promise.promise().future() : abandoned
                };
            case STREAMING -> new Object[] {caller, request, requireNonNull(events)};
        };
    }
}
