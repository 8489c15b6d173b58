package dev.croniq.feature;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import java.util.LinkedHashMap;
import java.util.Map;

/** What an update changed, for the audit log. */
public final class Diff {
    private Diff() {}

    record Change(JsonNode from, JsonNode to) {}

    public static <T> Map<String, Object> between(T before, T after) {
        JsonNode old = Json.MAPPER.valueToTree(before);
        Map<String, Object> diff = new LinkedHashMap<>();
        Json.MAPPER.valueToTree(after).forEachEntry((field, value) -> {
            if (!field.equals("updated_at") && !value.equals(old.path(field))) {
                diff.put(field, new Change(old.path(field), value));
            }
        });
        return diff;
    }
}
