package dev.croniq.plugin.operations;

import io.vertx.core.Future;

/**
 * One capability of Croniq, as every interface calls it. A refusal is an {@link dev.croniq.plugin.OperationException},
 * thrown or in the future.
 *
 * @param <Q> the request, a record
 * @param <R> the response; {@link Void} for none
 */
@FunctionalInterface
public interface Operation<Q, R> {
    Future<R> call(Caller caller, Q request);

    /** The request of an operation that takes no input. */
    record None() {}

    /** An operation that may wait for long, such as a poll. */
    @FunctionalInterface
    interface Waiting<Q, R> {
        /** @param abandoned succeeds if the caller leaves, or loses its credential, before it has the answer */
        Future<R> call(Caller caller, Q request, Future<Void> abandoned);
    }

    /** An operation that answers with a stream of events, which ends when its future completes. */
    @FunctionalInterface
    interface Streaming<Q> {
        Future<Void> call(Caller caller, Q request, EventSink events);
    }
}
