package dev.croniq.plugin.store;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a null where a record that was read allows none, before it can fail far from where it came in. */
final class RequiredParts {
    private record Part(Method accessor, boolean optional) {}

    private static final ClassValue<List<Part>> PARTS = new ClassValue<>() {
        @Override
        protected List<Part> computeValue(Class<?> type) {
            return Arrays.stream(type.getRecordComponents())
                    .filter(component -> !component.getType().isPrimitive()
                            && component.getAccessor().trySetAccessible())
                    .map(component -> new Part(
                            component.getAccessor(),
                            component.getAnnotatedType().isAnnotationPresent(Nullable.class)))
                    .toList();
        }
    };

    private RequiredParts() {}

    static void check(@Nullable Object value, String name) throws IOException {
        if (value == null) {
            throw new IOException(name + " is missing");
        } else if (value instanceof Map<?, ?> map) {
            check(map.values(), name);
        } else if (value instanceof Collection<?> items) {
            for (Object item : items) {
                check(item, name);
            }
        } else if (value instanceof Record) {
            for (Part part : PARTS.get(value.getClass())) {
                Object inner = read(part, value);
                if (inner != null || !part.optional()) {
                    check(inner, part.accessor().getName());
                }
            }
        }
    }

    private static @Nullable Object read(Part part, Object owner) {
        try {
            return part.accessor().invoke(owner);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot read " + part.accessor(), e);
        }
    }
}
