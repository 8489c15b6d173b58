package dev.croniq.plugin.store;

import dev.croniq.plugin.Json;

/** A small JSON record: a job, a user, a setting. Stores keep it without looking inside. */
public record Document(Key key, String json) {
    public record Key(String kind, String id) {}

    public static Document of(String kind, String id, Object value) {
        return new Document(new Key(kind, id), Json.write(value));
    }

    public <T> T as(Class<T> type) {
        return Json.read(json, type);
    }
}
