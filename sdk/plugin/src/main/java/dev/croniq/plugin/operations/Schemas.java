package dev.croniq.plugin.operations;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.Patch;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.JobSetting;
import dev.croniq.plugin.model.JobSettings;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON Schema of a request or an answer, as {@link Json} reads and writes it. MCP and openapi.yaml share it. */
public class Schemas {
    private final boolean request;

    /** @param request if not, no member is required, since an answer may leave out what is null */
    public Schemas(boolean request) {
        this.request = request;
    }

    public static ObjectNode typed(String type) {
        return Json.MAPPER.createObjectNode().put("type", type);
    }

    public ObjectNode of(JavaType type) {
        Class<?> raw = type.getRawClass();
        if (raw == Patch.class) {
            ObjectNode clearable = Json.MAPPER.createObjectNode();
            clearable.putArray("anyOf").add(of(type.containedType(0))).add(typed("null"));
            return clearable;
        }
        if (raw.isRecord() && raw != Scope.class) {
            ObjectNode schema = typed("object");
            schema.putObject("properties");
            for (RecordComponent member : raw.getRecordComponents()) {
                if (member.getAccessor().isAnnotationPresent(JsonIgnore.class)) {
                    continue;
                }
                if (member.getAccessor().isAnnotationPresent(JsonAnyGetter.class)
                        && raw.getEnclosingClass() == Jobs.class) {
                    addSettings(schema, raw);
                    continue;
                }
                add(
                        schema,
                        SnakeCaseStrategy.INSTANCE.translate(member.getName()),
                        Json.MAPPER.getTypeFactory().resolveMemberType(member.getGenericType(), type.getBindings()),
                        member);
            }
            return schema;
        }
        if (raw.isEnum()) {
            return typed("string").set("enum", Json.MAPPER.valueToTree(raw.getEnumConstants()));
        }
        if (type.isCollectionLikeType()) {
            return typed("array").set("items", of(type.getContentType()));
        }
        if (type.isMapLikeType()) {
            return type.getContentType().isJavaLangObject()
                    ? typed("object").put("additionalProperties", true)
                    : typed("object").set("additionalProperties", of(type.getContentType()));
        }
        return switch (raw.getSimpleName()) {
            case "String", "Duration", "ZoneId", "Scope" -> typed("string");
            case "UUID" -> typed("string").put("format", "uuid");
            case "Instant" -> typed("string").put("format", "date-time");
            case "int", "Integer", "long", "Long" -> typed("integer");
            case "double", "Double" -> typed("number");
            case "boolean", "Boolean" -> typed("boolean");
            case "Object" -> Json.MAPPER.createObjectNode();
            default -> throw new IllegalArgumentException("there is no schema for " + type);
        };
    }

    private void addSettings(ObjectNode schema, Class<?> owner) {
        Map<String, ObjectNode> groups = new LinkedHashMap<>();
        for (JobSetting setting : JobSettings.ALL) {
            if ((request && setting.about().fileOnly())
                    || (owner == Jobs.Register.class && setting.kind() == JobSetting.Kind.COMMAND)) {
                continue;
            }
            String usual = setting.about().byDefault();
            if (setting.followsCommand()) {
                usual += " for a handler, %s for a command and %s for an HTTP job"
                        .formatted(
                                setting.writtenDefault(Command.Kind.SHELL), setting.writtenDefault(Command.Kind.HTTP));
            }
            addSetting(
                    setting.group().isEmpty()
                            ? schema
                            : groups.computeIfAbsent(setting.group(), name -> typed("object")),
                    setting.field(),
                    of(Json.MAPPER.constructType(setting.type()))
                            .put(
                                    "description",
                                    setting.about().help() + (usual.isEmpty() ? "" : " The default is " + usual + ".")),
                    setting.mayBeUnset());
        }
        groups.forEach((name, group) -> addSetting(schema, name, group, false));
    }

    /** In a request, any setting may be null. */
    protected void addSetting(ObjectNode schema, String name, ObjectNode value, boolean mayBeUnset) {
        ObjectNode clearable = Json.MAPPER.createObjectNode();
        clearable.putArray("anyOf").add(value).add(typed("null"));
        schema.withObjectProperty("properties").set(name, request ? clearable : value);
    }

    protected void add(ObjectNode schema, String name, JavaType type, RecordComponent member) {
        schema.withObjectProperty("properties").set(name, of(type));
        if (request && !member.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
            schema.withArrayProperty("required").add(name);
        }
    }
}
