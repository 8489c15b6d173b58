package dev.croniq.api.reference;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.Patch;
import dev.croniq.plugin.operations.Schemas;
import dev.croniq.plugin.operations.Scope;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A type's schema, with what openapi.yaml needs besides: which class each part is, and which members may be null. */
final class Shapes extends Schemas {
    static final String CLASS = "x-class";
    static final String HELP = "x-help";
    static final String TITLE = "title";
    static final String NULLABLE = "nullable";

    private final boolean request;
    private final List<Scope> scopes;

    Shapes(boolean request, List<Scope> scopes) {
        super(request);
        this.request = request;
        this.scopes = scopes;
    }

    ObjectNode of(Class<?> type) {
        return of(Json.MAPPER.constructType(type));
    }

    @Override
    public ObjectNode of(JavaType type) {
        Class<?> raw = type.getRawClass();
        if (raw == Patch.class) {
            return of(type.containedType(0));
        }
        ObjectNode shape;
        if (raw.isInterface() && raw.isSealed()) {
            shape = anyOf(raw.getPermittedSubclasses());
        } else {
            shape = super.of(type);
        }
        if (raw == Scope.class) {
            shape.set("enum", Json.MAPPER.<JsonNode>valueToTree(scopes));
        }
        if (raw.isRecord() || raw.isEnum() || raw.isSealed() || raw == Duration.class) {
            // A record's members are optional in a request where they are nullable in an answer.
            shape.put(CLASS, raw.getName() + (request && shape.has("properties") ? " in a request" : ""));
            shape.put(TITLE, raw.getSimpleName().replaceFirst("View$", ""));
        }
        return shape;
    }

    /** One object with the members of all kinds, since generated clients cannot read a choice that has no tag. */
    private ObjectNode anyOf(Class<?>[] kinds) {
        ObjectNode all = of(kinds[0]);
        for (Class<?> kind : kinds) {
            ObjectNode own = of(kind).withObjectProperty("properties");
            all.withObjectProperty("properties").setAll(own);
            all.withArrayProperty("required").removeIf(name -> !own.has(name.asText()));
        }
        return all;
    }

    @Override
    protected void addSetting(ObjectNode schema, String name, ObjectNode value, boolean mayBeUnset) {
        if (value.has("description")) {
            value.set(HELP, value.remove("description"));
        } else {
            value.put(CLASS, "the group " + name + (request ? " in a request" : ""))
                    .put(TITLE, name);
        }
        schema.withObjectProperty("properties").set(name, value.put(NULLABLE, request || mayBeUnset));
        if (!request) {
            schema.withArrayProperty("required").add(name);
        }
    }

    @Override
    protected void add(ObjectNode schema, String name, JavaType type, RecordComponent member) {
        boolean optional = member.getAnnotatedType().isAnnotationPresent(Nullable.class);
        boolean leftOut = member.getAccessor().isAnnotationPresent(JsonInclude.class)
                || member.getDeclaringRecord().isAnnotationPresent(JsonInclude.class);
        schema.withObjectProperty("properties").set(name, of(type).put(NULLABLE, optional && !leftOut));
        if (!optional || !(request || leftOut)) {
            schema.withArrayProperty("required").add(name);
        }
    }
}
