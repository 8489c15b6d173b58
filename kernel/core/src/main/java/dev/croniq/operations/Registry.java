package dev.croniq.operations;

import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.operations.Call;
import dev.croniq.plugin.operations.Declaration;
import dev.croniq.plugin.operations.Operations;
import io.vertx.core.Future;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Every operation of the kernel and its plugins. All calls end here, so this is where a caller's rights are checked. */
public final class Registry implements Operations {

    private final Map<Class<?>, Object> groups = new ConcurrentHashMap<>();

    public <T> void add(Class<T> group, T operations) {
        Declaration.in(group).forEach(operation -> operation.method().setAccessible(true));
        if (groups.putIfAbsent(group, operations) != null) {
            throw new SetupException("the operations %s are added twice".formatted(group.getName()));
        }
    }

    /** Those of a bundled plugin that is missing are among them, so that a call can name it. */
    @Override
    public List<Declaration> declarations() {
        return Stream.concat(
                        groups.keySet().stream(),
                        Arrays.stream(Operations.class.getMethods()).map(Method::getReturnType))
                .distinct()
                .sorted(Comparator.comparing(Class::getName))
                .flatMap(group -> Declaration.in(group).stream())
                .toList();
    }

    @Override
    @SuppressWarnings("unchecked")
    public Future<Object> call(Call call) {
        Method method = call.operation().method();
        try {
            Object[] arguments = call.permitted().arguments();
            Object group = groups.get(method.getDeclaringClass());
            return group == null
                    ? Future.failedFuture(ProvidedBy.Missing.refusal(method.getDeclaringClass()))
                    : (Future<Object>) method.invoke(group, arguments);
        } catch (InvocationTargetException thrown) {
            return Future.failedFuture(thrown.getCause());
        } catch (ReflectiveOperationException | RuntimeException failure) {
            return Future.failedFuture(failure);
        }
    }
}
