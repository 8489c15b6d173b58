package dev.croniq.api.reference;

import static dev.croniq.api.reference.Shapes.CLASS;
import static dev.croniq.api.reference.Shapes.NULLABLE;
import static dev.croniq.api.reference.Shapes.TITLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.operations.Schemas;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Lays the {@link Shapes} of the code over the file's schemas. The file keeps its names, prose and limits. */
final class SchemaWriter {
    private static final String SCHEMAS = "#/components/schemas/";
    private static final Set<String> STRUCTURE = Set.of(
            "$ref", "type", "format", "enum", "items", "additionalProperties", "required", "properties", "oneOf");

    /** Marks an answer whose record has nullable members only for the sake of requests. */
    private static final String NEVER_NULL = "x-never-null";

    final Map<String, JsonNode> written = new LinkedHashMap<>();

    /** What the file calls each class. */
    final Map<String, String> names = new HashMap<>();

    private final JsonNode before;
    private final Map<String, String> known;

    SchemaWriter(JsonNode before, Map<String, String> known) {
        this.before = before;
        this.known = new HashMap<>(known);
    }

    static ObjectNode ref(String name) {
        return Json.MAPPER.createObjectNode().put("$ref", SCHEMAS + name);
    }

    /** @param old what the file has in this place, which may be missing */
    ObjectNode write(JsonNode shape, JsonNode old) {
        JsonNode plain = old.at("/oneOf/1/type").asText().equals("null") ? old.at("/oneOf/0") : old;
        String name = name(shape, plain);
        ObjectNode schema = name.isEmpty() ? structure(shape, plain) : named(name, shape);
        if (shape.path(NULLABLE).asBoolean()) {
            schema = orNull(schema);
        }
        if (shape.has(Shapes.HELP)) {
            schema.set("description", shape.get(Shapes.HELP));
        }
        return withProse(schema, old);
    }

    private String name(JsonNode shape, JsonNode old) {
        String given = old.path("$ref").asText().replace(SCHEMAS, "");
        String type = shape.path(CLASS).asText();
        if (type.isEmpty()) {
            // The code takes a duration as a text where it may also be none.
            return shape.path("type").asText().equals("string") && given.equals("Duration") ? given : "";
        }
        if (before.has(given)
                && (isWhole(given) || before.get(given).path("type").equals(shape.path("type")))) {
            names.putIfAbsent(type, given);
            return given;
        }
        if (old.has("properties") || old.has("enum")) {
            return "";
        }
        if (!known.containsKey(type) && !shape.has("enum")) {
            String title = shape.get(TITLE).asText();
            known.put(type, before.has(title) || known.containsValue(title) ? longName(type) : title);
        }
        return known.getOrDefault(type, "");
    }

    private boolean isWhole(String name) {
        return before.path(name).has("allOf");
    }

    private static String longName(String type) {
        return type.replaceAll(".*\\.|\\$", "").replace(" in a request", "Request");
    }

    private ObjectNode named(String name, JsonNode shape) {
        JsonNode old = before.path(name);
        ObjectNode schema = Json.MAPPER.createObjectNode();
        if (isWhole(name)) {
            JsonNode own = old.at("/allOf/1/properties");
            schema.putArray("allOf")
                    .add(write(only(shape, member -> !own.has(member)), old.at("/allOf/0")))
                    .add(write(only(shape, own::has), old.at("/allOf/1")));
        } else {
            schema = withProse(structure(shape, old), old);
        }
        written.putIfAbsent(name, schema);
        assertThat(Json.write(schema))
                .as("openapi.yaml calls two different things %s; give one of them another name", name)
                .isEqualTo(Json.write(written.get(name)));
        return ref(name);
    }

    private ObjectNode structure(JsonNode shape, JsonNode old) {
        ObjectNode schema =
                shape.<ObjectNode>deepCopy().remove(List.of(CLASS, TITLE, NULLABLE, Shapes.HELP, "properties"));
        if (schema.equals(Schemas.typed("string")) && !shape.has(CLASS)) {
            // Of a mere text, the file may know more than the code.
            List.of("format", "enum").stream().filter(old::has).forEach(key -> schema.set(key, old.get(key)));
        }
        for (String part : List.of("items", "additionalProperties")) {
            if (shape.path(part).isObject()) {
                schema.set(part, write(shape.get(part), old.path(part)));
            }
        }

        shape.path("properties").forEachEntry((name, member) -> {
            JsonNode wanted =
                    old.has(NEVER_NULL) ? member.<ObjectNode>deepCopy().without(NULLABLE) : member;
            schema.withObjectProperty("properties")
                    .set(name, write(wanted, old.path("properties").path(name)));
        });
        return schema;
    }

    private static ObjectNode orNull(ObjectNode schema) {
        if (schema.isEmpty()) {
            // It takes any value already.
            return schema;
        }
        if (schema.has("$ref") || schema.has("enum")) {
            ObjectNode either = Json.MAPPER.createObjectNode();
            either.putArray("oneOf").add(schema).add(Schemas.typed("null"));
            return either;
        }
        String type = schema.get("type").asText();
        schema.putArray("type").add(type).add("null");
        return schema;
    }

    private static ObjectNode withProse(ObjectNode schema, JsonNode old) {
        ObjectNode merged = Json.MAPPER.createObjectNode();
        old.forEachEntry((key, value) -> {
            if (schema.has(key) || !STRUCTURE.contains(key)) {
                merged.set(key, value);
            }
        });
        return merged.setAll(schema);
    }

    /** A record's shape with some of its members. */
    static ObjectNode only(JsonNode shape, Predicate<String> wanted) {
        ObjectNode part = shape.deepCopy();
        shape.get("properties").fieldNames().forEachRemaining(name -> {
            if (!wanted.test(name)) {
                part.withObjectProperty("properties").remove(name);
            }
        });
        return part.withArrayProperty("required")
                        .removeIf(name -> !wanted.test(name.asText()))
                        .isEmpty()
                ? part.without("required")
                : part;
    }
}
