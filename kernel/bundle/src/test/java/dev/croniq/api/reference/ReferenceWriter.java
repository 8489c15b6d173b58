package dev.croniq.api.reference;

import static dev.croniq.testing.ServerFixture.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.input.Requests;
import dev.croniq.plugin.operations.Api;
import dev.croniq.plugin.operations.Declaration;
import dev.croniq.plugin.operations.Executions;
import dev.croniq.plugin.operations.Heartbeats;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.Versioned;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Brings the structure of openapi.yaml up to date with the declared operations. Names, prose, examples, limits and
 * refusals stay as the file has them, and so does a route that no operation declares.
 */
final class ReferenceWriter {
    private static final String JSON = "application/json";

    /** Answers that no declared route has as its type. */
    private static final Map<String, Class<?>> OTHER_ANSWERS =
            Map.of("Activity", Executions.Activity.class, "Pinged", Heartbeats.Pinged.class);

    private final List<Declaration> operations;
    private final Set<String> routes;
    private final Shapes requests;
    private final Shapes answers;

    /** @param routes all that the server has, such as {@code GET /health} */
    ReferenceWriter(List<Declaration> operations, Set<String> routes, List<Scope> scopes) {
        this.operations = operations;
        this.routes = routes;
        requests = new Shapes(true, scopes);
        answers = new Shapes(false, scopes);
    }

    ObjectNode update(JsonNode before) {
        // The first pass learns the file's names, so that a new use of a record finds its schema.
        SchemaWriter first = new SchemaWriter(before.at("/components/schemas"), Map.of());
        update(before, first);
        return update(before, new SchemaWriter(before.at("/components/schemas"), first.names));
    }

    private ObjectNode update(JsonNode before, SchemaWriter schemas) {
        ObjectNode file = before.deepCopy();
        ObjectNode paths = file.withObjectProperty("paths");
        before.get("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, node) -> {
                    if (!routes.contains(method.toUpperCase(Locale.ROOT) + " " + path)) {
                        paths.withObjectProperty(path).remove(method);
                    }
                }));
        for (Declaration operation : operations) {
            for (String route : operation.api().route()) {
                String[] parts = route.split(" ", 2);
                ObjectNode entry =
                        paths.withObjectProperty(parts[1]).withObjectProperty(parts[0].toLowerCase(Locale.ROOT));
                head(entry, operation);
                request(entry, route, operation, schemas, before);
                responses(entry, route, operation, schemas);
            }
        }
        paths.removeIf(JsonNode::isEmpty);
        OTHER_ANSWERS.forEach((name, type) -> schemas.write(answers.of(type), SchemaWriter.ref(name)));
        ObjectNode all = file.withObject("/components/schemas").setAll(schemas.written);
        Set<String> used = new HashSet<>();
        collect(paths, file, used);
        all.retain(used);
        return file;
    }

    private static void collect(JsonNode node, JsonNode file, Set<String> used) {
        for (String ref : node.findValuesAsText("$ref")) {
            if (used.add(ref.replace("#/components/schemas/", ""))) {
                collect(file.requiredAt(ref.substring(1)), file, used);
            }
        }
    }

    private static void head(ObjectNode entry, Declaration operation) {
        if (entry.isEmpty()) {
            String group = operation.method().getDeclaringClass().getSimpleName();
            entry.put("operationId", operation.method().getName() + group);
            entry.putArray("tags").add(group);
        }
        String scope = operation.api().scope();
        // An operation that admits anybody may ask for more by itself. ReferenceTest holds the file to that.
        if (!scope.equals(Api.ANY) || entry.path("x-scope").asText(Api.NONE).equals(Api.NONE)) {
            entry.put("x-scope", scope);
        }
        if (scope.equals(Api.NONE)) {
            entry.putArray("security");
        } else if (operation.form() == Declaration.Form.STREAMING) {
            entry.set("security", json("[{'apiKey': []}, {'bearer': []}, {'ticket': []}]"));
        } else {
            entry.remove("security");
        }
    }

    private void request(ObjectNode entry, String route, Declaration operation, SchemaWriter schemas, JsonNode file) {
        ObjectNode shape = requests.of(operation.request());
        boolean hasBody = !route.matches("(GET|DELETE) .*");
        ArrayNode parameters = Json.MAPPER.createArrayNode();
        List<String> inBody = new ArrayList<>();
        shape.get("properties").forEachEntry((name, member) -> {
            JsonNode old = entry.path("parameters")
                    .valueStream()
                    .filter(one -> resolve(one, file).get("name").asText().equals(name))
                    .findAny()
                    .orElseGet(Json.MAPPER::createObjectNode);
            boolean inPath = route.contains("{" + name + "}");
            // A flag may come in either place, so the file chooses.
            if (hasBody
                    && !inPath
                    && (old.isEmpty() || !member.path("type").asText().equals("boolean"))) {
                inBody.add(name);
                return;
            }
            ObjectNode parameter = resolve(old, file).deepCopy();
            parameter.put("name", name).put("in", inPath ? "path" : "query");
            require(parameter, inPath || !member.get(Shapes.NULLABLE).asBoolean());
            JsonNode given = member.<ObjectNode>deepCopy().without(Shapes.NULLABLE);
            parameter.set("schema", schemas.write(given, parameter.path("schema")));
            parameters.add(parameter.equals(resolve(old, file)) ? old : parameter);
        });
        if (inBody.contains("if_match")) {
            parameters.addObject().put("$ref", "#/components/parameters/IfMatch");
        }
        entry.set("parameters", parameters);
        if (parameters.isEmpty()) {
            entry.remove("parameters");
        }
        if (inBody.isEmpty()) {
            entry.remove("requestBody");
            return;
        }
        String array = operation.api().arrayBody();
        JsonNode body = array.isEmpty() ? SchemaWriter.only(shape, inBody::contains) : shape.at("/properties/" + array);
        ObjectNode requestBody = entry.withObjectProperty("requestBody");
        if (body.has("required") || !array.isEmpty()) {
            requestBody.put("required", true);
        }
        ObjectNode content = requestBody.withObjectProperty("content").withObjectProperty(JSON);
        content.set("schema", schemas.write(body, content.path("schema")));
        content.putIfAbsent("example", json(array.isEmpty() ? "{}" : "[]"));
    }

    private static void require(ObjectNode parameter, boolean required) {
        if (required) {
            parameter.put("required", true);
        } else {
            parameter.remove("required");
        }
    }

    private void responses(ObjectNode entry, String route, Declaration operation, SchemaWriter schemas) {
        JsonNode old = entry.path("responses");
        ObjectNode responses = Json.MAPPER.createObjectNode();
        boolean streams = operation.form() == Declaration.Form.STREAMING;
        JsonNode oldSchema = old.path(old.has("200") ? "200" : "201").at("/content/application~1json/schema");
        for (String status : successes(operation)) {
            ObjectNode response = responses.putObject(status);
            String usual = Map.of("200", "OK", "201", "Created", "204", "Done").get(status);
            response.put("description", old.path(status).path("description").asText(usual));
            if (operation.answer().isTypeOrSubTypeOf(Versioned.class)) {
                response.putObject("headers").putObject("ETag").put("$ref", "#/components/headers/ETag");
            }
            if (streams) {
                JsonNode events = old.at("/200/content/text~1event-stream");
                response.putObject("content")
                        .set("text/event-stream", events.isObject() ? events : json("{'schema': {'type': 'string'}}"));
            } else if (!status.equals("204")) {
                response.putObject("content")
                        .putObject(JSON)
                        .set("schema", schemas.write(answers.of(operation.answer()), oldSchema));
            }
        }
        if (old.isMissingNode() && route.contains("{")) {
            responses.putObject("404").put("$ref", "#/components/responses/NotFound");
        }
        old.forEachEntry((status, refusal) -> {
            if (!status.startsWith("2")) {
                responses.set(status, refusal);
            }
        });
        if (Requests.fields(operation.request()).contains("if_match")) {
            responses.putObject("412").put("$ref", "#/components/responses/Stale");
        }
        responses.putObject("default").put("$ref", "#/components/responses/Refused");
        entry.remove("responses");
        entry.set("responses", responses);
    }

    private static List<String> successes(Declaration operation) {
        if (operation.answer().hasRawClass(Void.class) && operation.form() != Declaration.Form.STREAMING) {
            return List.of("204");
        }
        if (!operation.api().creates()) {
            return List.of("200");
        }
        return operation.answer().isTypeOrSubTypeOf(Api.MaybeCreated.class) ? List.of("200", "201") : List.of("201");
    }

    private static JsonNode resolve(JsonNode node, JsonNode file) {
        return node.has("$ref") ? file.requiredAt(node.get("$ref").asText().substring(1)) : node;
    }
}
