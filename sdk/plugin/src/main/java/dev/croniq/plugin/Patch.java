package dev.croniq.plugin;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A field of an update in which absent and {@code null} differ. Declare it as {@code @Nullable Patch<String>}: the
 * component is null when the field is absent, and the patch holds null when the field is {@code null}.
 */
@JsonDeserialize(using = Patch.Reader.class)
public record Patch<T>(@JsonValue @Nullable T value) {
    /** The value after the update. */
    public static <T> @Nullable T apply(@Nullable Patch<T> patch, @Nullable T current) {
        return patch == null ? current : patch.value;
    }

    static final class Reader extends JsonDeserializer<Patch<?>> implements ContextualDeserializer {
        private final @Nullable JavaType valueType;

        Reader() {
            this(null);
        }

        private Reader(@Nullable JavaType valueType) {
            this.valueType = valueType;
        }

        @Override
        public Reader createContextual(DeserializationContext context, BeanProperty property) {
            return new Reader(context.getContextualType().containedType(0));
        }

        @Override
        public Patch<?> deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return new Patch<>(context.readValue(in, valueType));
        }

        @Override
        public Patch<?> getNullValue(DeserializationContext context) {
            return new Patch<>(null);
        }

        @Override
        public @Nullable Object getAbsentValue(DeserializationContext context) {
            return null;
        }
    }
}
