package dev.croniq.feature;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an update changed, for the audit log. */
public final class Diff {
    private Diff() {}

    record Change(JsonNode from, JsonNode to) {}

    /** For one value. */
    public static Object of(@Nullable Object from, @Nullable Object to) {
        return new Change(Json.MAPPER.valueToTree(from), Json.MAPPER.valueToTree(to));
    }

    public static <T> Map<String, Object> between(T before, T after) {
        JsonNode old = Json.MAPPER.valueToTree(before);
        Map<String, Object> diff = new LinkedHashMap<>();
        Json.MAPPER.valueToTree(after).forEachEntry((field, value) -> {
            if (!field.equals("updated_at") && !field.equals("version") && !value.equals(old.path(field))) {
                diff.put(field, new Change(old.path(field), value));
            }
        });
        return diff;
    }
}
