package dev.croniq.plugin.model;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Takes records apart and builds them, by their components. */
final class Records {
    interface Parts<E extends Exception> {
        @Nullable
        Object of(RecordComponent component) throws E;
    }

    private record Shape(List<RecordComponent> components, Constructor<?> constructor) {}

    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            List<RecordComponent> components = List.of(type.getRecordComponents());
            try {
                return new Shape(
                        components,
                        type.getConstructor(components.stream()
                                .map(RecordComponent::getType)
                                .toArray(Class<?>[]::new)));
            } catch (NoSuchMethodException e) {
                throw new LinkageError("cannot build " + type, e);
            }
        }
    };

    private Records() {}

    static List<RecordComponent> components(Class<?> type) {
        return SHAPES.get(type).components();
    }

    /** As JSON has it. Jackson could tell too, but a command that only reads a Croniqfile need not load that. */
    static String name(RecordComponent component) {
        StringBuilder name = new StringBuilder();
        for (char letter : component.getName().toCharArray()) {
            name.append(Character.isUpperCase(letter) ? "_" : "").append(letter);
        }
        return name.toString().toLowerCase(Locale.ROOT);
    }

    static boolean mayBeNull(RecordComponent component) {
        return component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }

    static @Nullable Object get(RecordComponent component, Object owner) {
        try {
            return component.getAccessor().invoke(owner);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot read " + component, e);
        }
    }

    static Object with(Object owner, RecordComponent changed, @Nullable Object value) {
        return build(owner.getClass(), part -> part.equals(changed) ? value : get(part, owner));
    }

    /** A primitive that is given as null is zero. */
    static <T, E extends Exception> T build(Class<T> type, Parts<E> parts) throws E {
        Shape shape = SHAPES.get(type);
        @Nullable Object[] values = new Object[shape.components().size()];
        for (int i = 0; i < values.length; i++) {
            Class<?> partType = shape.components().get(i).getType();
            Object value = parts.of(shape.components().get(i));
            values[i] = value == null && partType.isPrimitive() ? Array.get(Array.newInstance(partType, 1), 0) : value;
        }
        try {
            return type.cast(shape.constructor().newInstance(values));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot build " + type, e);
        }
    }
}
