package dev.croniq.runner;

import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** Loads Jackson's data binding only for the first payload, since a runner without tasks does not have it. */
enum StandardPayloads implements PayloadMapper {
    INSTANCE;

    @Override
    public String write(Object payload) throws Exception {
        return jackson().write(payload);
    }

    @Override
    public @Nullable Object read(String json, Type type) throws Exception {
        return jackson().read(json, type);
    }

    private static PayloadMapper jackson() {
        try {
            return JacksonPayloads.STANDARD;
        } catch (NoClassDefFoundError missing) {
            throw new IllegalStateException(
                    "add jackson-databind to the class path, or give the builder a PayloadMapper", missing);
        }
    }
}
