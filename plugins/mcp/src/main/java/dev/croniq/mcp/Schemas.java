package dev.croniq.mcp;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.operations.Patch;
import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;

/** The JSON Schema of a request or response record, as {@link Json} reads and writes it. */
final class Schemas {
    private Schemas() {}

    static ObjectNode input(Class<?> request) {
        return of(Json.MAPPER.constructType(request), true);
    }

    /** No member is required, since a result leaves out what is null, and what does not fit. */
    static ObjectNode output(JavaType response) {
        return of(response, false);
    }

    static ObjectNode typed(String type) {
        return Json.MAPPER.createObjectNode().put("type", type);
    }

    private static ObjectNode of(JavaType type, boolean input) {
        Class<?> raw = type.getRawClass();
        if (raw == Patch.class) {
            ObjectNode clearable = Json.MAPPER.createObjectNode();
            clearable.putArray("anyOf").add(of(type.containedType(0), input)).add(typed("null"));
            return clearable;
        }
        if (raw.isRecord()) {
            return object(type, input);
        }
        if (raw.isEnum()) {
            return typed("string").set("enum", Json.MAPPER.valueToTree(raw.getEnumConstants()));
        }
        if (type.isCollectionLikeType()) {
            return typed("array").set("items", of(type.getContentType(), input));
        }
        if (type.isMapLikeType()) {
            return type.getContentType().isJavaLangObject()
                    ? typed("object")
                    : typed("object").set("additionalProperties", of(type.getContentType(), input));
        }
        return switch (raw.getSimpleName()) {
            case "String", "Duration", "ZoneId", "UUID" -> typed("string");
            case "Instant" -> typed("string").put("format", "date-time");
            case "int", "Integer", "long", "Long" -> typed("integer");
            case "double", "Double" -> typed("number");
            case "boolean", "Boolean" -> typed("boolean");
            default -> throw new IllegalArgumentException("there is no schema for " + type);
        };
    }

    private static ObjectNode object(JavaType record, boolean input) {
        ObjectNode schema = typed("object");
        ObjectNode properties = schema.putObject("properties");
        for (RecordComponent component : record.getRawClass().getRecordComponents()) {
            String name = SnakeCaseStrategy.INSTANCE.translate(component.getName());
            JavaType type =
                    Json.MAPPER.getTypeFactory().resolveMemberType(component.getGenericType(), record.getBindings());
            properties.set(name, of(type, input));
            if (input && !component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                schema.withArrayProperty("required").add(name);
            }
        }
        return schema;
    }
}
