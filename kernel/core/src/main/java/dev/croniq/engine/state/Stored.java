package dev.croniq.engine.state;

import com.fasterxml.jackson.databind.JavaType;
import dev.croniq.feature.reports.Defined;
import dev.croniq.feature.turns.Participant;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Snapshot;
import dev.croniq.plugin.store.Unreadable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a snapshot's documents. One that cannot be read is left out and remembered, so that it stops nothing else. */
public final class Stored implements Participant.Saved {
    private final Snapshot snapshot;
    private final Map<Document, Unreadable> unreadable = new LinkedHashMap<>();

    public Stored(Snapshot snapshot) {
        this.snapshot = snapshot;
    }

    /** @param reader gets each id and value */
    public <T> void each(Kind kind, Class<T> type, BiConsumer<String, T> reader) {
        each(kind.stored, type, reader);
    }

    @Override
    public <T> void each(String kind, Class<T> type, BiConsumer<String, T> reader) {
        each(kind, Json.MAPPER.constructType(type), reader);
    }

    public <T> void eachDefined(Kind kind, Class<T> type, BiConsumer<String, Defined<T>> reader) {
        each(kind.stored, Json.MAPPER.getTypeFactory().constructParametricType(Defined.class, type), reader);
    }

    public <T> Stream<T> all(Kind kind, Class<T> type) {
        Stream.Builder<T> values = Stream.builder();
        each(kind, type, (id, value) -> values.add(value));
        return values.build();
    }

    /** Among the kinds that have been read. */
    public Set<String> unreadableIds(Kind kind) {
        return unreadable.keySet().stream()
                .map(Document::key)
                .filter(key -> key.kind().equals(kind.stored))
                .map(Document.Key::id)
                .collect(Collectors.toSet());
    }

    public Map<Document, Unreadable> unreadable() {
        return unreadable;
    }

    private <T> void each(String kind, JavaType type, BiConsumer<String, T> reader) {
        for (Document document : snapshot.documents()) {
            if (document.key().kind().equals(kind)) {
                try {
                    reader.accept(document.key().id(), document.as(type));
                } catch (RuntimeException fault) {
                    unreadable.put(document, Unreadable.of(document, fault));
                }
            }
        }
    }
}
