package dev.croniq.runner;

import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** Writes and reads the payloads of tasks as JSON. Several threads call it at once. */
public interface PayloadMapper {
    String write(Object payload) throws Exception;

    @Nullable
    Object read(String json, Type type) throws Exception;

    /** Jackson 2, with the modules on the class path. It writes times as text, and passes over unknown fields. */
    static PayloadMapper standard() {
        return StandardPayloads.INSTANCE;
    }
}
