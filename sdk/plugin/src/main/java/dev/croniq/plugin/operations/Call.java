package dev.croniq.plugin.operations;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Optional;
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
    private static final ClassValue<Optional<Method>> JOB_KEY = new ClassValue<>() {
        @Override
        protected Optional<Method> computeValue(Class<?> request) {
            return Arrays.stream(request.getRecordComponents())
                    .map(RecordComponent::getAccessor)
                    .filter(part -> part.getName().equals("jobKey") && part.trySetAccessible())
                    .findAny();
        }
    };

    public Call(Declaration operation, Caller caller, Object request) {
        this(operation, caller, request, null, null);
    }

    /** The same call by that part of its caller which has the scope. It is refused if the operation is not for them. */
    public Call permitted() throws ReflectiveOperationException {
        Scope scope = operation.scope();
        Caller able = scope == null ? caller : caller.at(scope);
        Api.JobRule rule = operation.api().jobs();
        if (!able.jobKeys().isEmpty()
                && rule != Api.JobRule.OWN_CHECK
                && !operation.api().scope().equals(Api.NONE)) {
            Optional<Method> named = JOB_KEY.get(operation.request());
            if (rule != Api.JobRule.ALL && named.isPresent() && named.get().invoke(request) instanceof String key) {
                able.requireJob(key);
            } else if (rule != Api.JobRule.FILTERED) {
                able.requireAllJobs();
            }
        }
        return new Call(operation, able, request, abandoned, events);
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
