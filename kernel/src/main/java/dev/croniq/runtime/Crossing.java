package dev.croniq.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Requests;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.EventSink;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * Carries the calls of an asynchronous interface from one Vert.x to another, and their results back, so that neither
 * side's code runs on a thread of the other.
 *
 * @param checked whether a request meets the checks that it would meet as JSON, so that all of it can be stored
 */
record Crossing(Supplier<Context> caller, Supplier<Context> callee, boolean checked) {
    /** The same outcome, told on the given context. */
    static <T> Future<T> on(Context context, Future<T> future) {
        return Future.fromCompletionStage(future.toCompletionStage(), context);
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    <T> T wrap(Class<?> type, Object target) {
        return (T) Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, given) -> {
            Object[] arguments = requireNonNullElse(given, new Object[0]);
            Class<?> result = method.getReturnType();
            if (result == Future.class || result == void.class) {
                return call(target, method, arguments);
            }
            // Such as operations.jobs().
            Object part = method.invoke(target, arguments);
            return result.isInterface() ? wrap(result, part) : part;
        });
    }

    private Future<Object> call(Object target, Method method, Object[] arguments) {
        Context here = caller.get();
        Context there = callee.get();
        Object[] carried;
        try {
            carried = Arrays.stream(arguments)
                    .map(argument -> carry(argument, here, there))
                    .toArray();
        } catch (OperationException refusal) {
            return Future.failedFuture(refusal);
        }
        Promise<Object> outcome = Promise.promise();
        there.runOnContext(turn -> {
            try {
                if (method.invoke(target, carried) instanceof Future<?> future) {
                    future.onComplete(outcome::complete, outcome::fail);
                } else {
                    outcome.complete();
                }
            } catch (InvocationTargetException e) {
                outcome.fail(e.getCause());
            } catch (IllegalAccessException e) {
                outcome.fail(e);
            }
        });
        return on(here, outcome.future());
    }

    private Object carry(Object argument, Context here, Context there) {
        if (checked && argument instanceof Record && !(argument instanceof Caller)) {
            return Requests.convert(argument, argument.getClass());
        }
        if (argument instanceof EventSink) {
            return new Crossing(() -> there, () -> here, false).wrap(EventSink.class, argument);
        }
        return argument instanceof Future<?> future ? on(there, future) : argument;
    }
}
