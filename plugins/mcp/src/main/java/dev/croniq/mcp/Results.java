package dev.croniq.mcp;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ContainerNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.operations.Schemas;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes a response fit a model's context: without nulls, within a fixed size, and saying so if it was cut. */
final class Results {
    static final String TRUNCATED = "truncated";
    static final int MOST_CHARS = 50_000;

    /** An object with more members than any record has is a map, and may be shortened like a list. */
    private static final int MOST_MEMBERS = 64;

    /** A result has to be an object. */
    record Items<T>(List<T> items) {}

    record Deleted(boolean deleted) {}

    private Results() {}

    static ObjectNode schema(JavaType answer) {
        JavaType result = answer.isCollectionLikeType()
                ? Json.MAPPER.getTypeFactory().constructParametricType(Items.class, answer.getContentType())
                : answer.hasRawClass(Void.class) ? Json.MAPPER.constructType(Deleted.class) : answer;
        ObjectNode schema = new Schemas(false).of(result);
        schema.withObjectProperty("properties").set(TRUNCATED, Schemas.typed("string"));
        return schema;
    }

    /** An operation's answer as an object, and a list from the offset on. */
    static Object from(int offset, @Nullable Object answer) {
        return answer instanceof List<?> all
                ? new Items<>(all.stream().skip(offset).toList())
                : Objects.requireNonNullElse(answer, new Deleted(true));
    }

    static ObjectNode of(Object response) {
        ObjectNode result = Json.MAPPER.valueToTree(response);
        dropNulls(result);
        for (int excess = size(result) - MOST_CHARS; excess > 0; excess = size(result) - MOST_CHARS) {
            shrink(result, excess);
            result.put(
                    TRUNCATED, "The result was too large, so its end is missing. Ask for less, or for the next page.");
        }
        return result;
    }

    private static void dropNulls(JsonNode node) {
        if (node instanceof ContainerNode<?> container) {
            container.removeNulls().forEach(Results::dropNulls);
        }
    }

    /** Shortens the largest part. A list loses items from its end, so that the next page can start there. */
    private static JsonNode shrink(JsonNode node, int excess) {
        if (node instanceof ArrayNode list) {
            if (list.size() == 1) {
                list.set(0, shrink(list.get(0), excess));
            }
            for (int freed = 0; freed < excess && list.size() > 1; ) {
                freed += size(list.remove(list.size() - 1)) + 1;
            }
        } else if (node instanceof ObjectNode map && map.size() > MOST_MEMBERS) {
            map.retain(map.propertyStream()
                    .limit(map.size() / 2)
                    .map(Map.Entry::getKey)
                    .toList());
        } else if (node instanceof ObjectNode object) {
            Map.Entry<String, JsonNode> largest = Collections.max(
                    object.properties(),
                    Comparator.comparingInt(member -> member.getKey().length() + size(member.getValue())));
            int before = size(largest.getValue());
            JsonNode smaller = shrink(largest.getValue(), excess);
            if (size(smaller) < before) {
                object.set(largest.getKey(), smaller);
            } else {
                object.remove(largest.getKey());
            }
        } else if (node.isTextual()) {
            return TextNode.valueOf(Texts.cut(node.asText(), node.asText().length() / 2));
        }
        return node;
    }

    private static int size(JsonNode node) {
        return Json.write(node).length();
    }
}
