package dev.croniq.plugin.store;

import com.fasterxml.jackson.databind.JavaType;
import dev.croniq.plugin.Json;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A small JSON record: a job, a user, a setting. Stores keep it without looking inside. */
public record Document(Key key, String json) {
    public record Key(String kind, String id) {}

    public static Document of(String kind, String id, Object value) {
        return new Document(new Key(kind, id), Json.write(value));
    }

    /** @throws java.io.UncheckedIOException if it is no JSON of that type, or lacks a part that cannot be null */
    public <T> T as(Class<T> type) {
        return as(Json.MAPPER.constructType(type));
    }

    @SuppressWarnings("TypeParameterUnusedInFormals")
    public <T> T as(JavaType type) {
        try {
            T value = Json.MAPPER.readValue(json, type);
            RequiredParts.check(value, "its content");
            return value;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
