package dev.croniq.plugin.operations;

import com.fasterxml.jackson.databind.JavaType;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.SetupException;
import io.vertx.core.Future;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One operation, as its {@link Api} annotation and its method declare it.
 *
 * @param name its interface and method, such as {@code DeadLetters.list}
 * @param scope null if it needs none
 */
public record Declaration(
        String name, Method method, Api api, @Nullable Scope scope, Class<?> request, Form form) {
    private static final ClassValue<Map<Method, Declaration>> IN_GROUP = new ClassValue<>() {
        @Override
        protected Map<Method, Declaration> computeValue(Class<?> group) {
            return Arrays.stream(group.getMethods())
                    .filter(method -> method.isAnnotationPresent(Api.class))
                    .collect(Collectors.toUnmodifiableMap(method -> method, Declaration::read));
        }
    };

    public enum Form {
        PLAIN,
        WAITING,
        STREAMING
    }

    /** Those of one interface, by name. */
    public static List<Declaration> in(Class<?> group) {
        return IN_GROUP.get(group).values().stream()
                .sorted(Comparator.comparing(Declaration::name))
                .toList();
    }

    static @Nullable Declaration of(Method method) {
        return IN_GROUP.get(method.getDeclaringClass()).get(method);
    }

    public JavaType answer() {
        return Json.MAPPER.constructType(method.getGenericReturnType()).containedType(0);
    }

    public boolean isQuery() {
        return api.query() || (api.route().length > 0 && api.route()[0].startsWith("GET "));
    }

    private static Declaration read(Method method) {
        String name = method.getDeclaringClass().getSimpleName() + "." + method.getName();
        List<Class<?>> takes = List.of(method.getParameterTypes());
        Form form = takes.size() == 2 ? Form.PLAIN : takes.contains(EventSink.class) ? Form.STREAMING : Form.WAITING;
        if (takes.size() < 2
                || takes.get(0) != Caller.class
                || !takes.get(1).isRecord()
                || method.getReturnType() != Future.class
                || (form != Form.PLAIN
                        && !List.of(List.of(Future.class), List.of(EventSink.class))
                                .contains(takes.subList(2, takes.size())))) {
            throw new SetupException(
                    "the operation %s must take a Caller and a record, and give a Future".formatted(name));
        }
        Api api = method.getAnnotation(Api.class);
        boolean needsScope = !api.scope().equals(Api.ANY) && !api.scope().equals(Api.NONE);
        return new Declaration(name, method, api, needsScope ? new Scope(api.scope()) : null, takes.get(1), form);
    }
}
