package dev.croniq.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.croniq.plugin.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** openapi.yaml, as a judge of what the server says. */
public final class Reference {
    public static final Path FILE = Path.of("../../openapi.yaml");
    public static final Reference API = new Reference();

    public record Entry(String method, String path, JsonNode node) {
        public String id() {
            return node.path("operationId").asText();
        }

        public String scope() {
            return node.path("x-scope").asText();
        }

        public JsonNode body() {
            return node.at("/requestBody/content/application~1json");
        }

        public boolean streams() {
            return node.at("/responses/200/content").has("text/event-stream");
        }

        @Override
        public String toString() {
            return method + " " + path;
        }
    }

    public final List<Entry> entries = new ArrayList<>();
    private final JsonNode root;
    private final SchemaRegistry registry = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
    private final Map<JsonNode, Schema> compiled = new ConcurrentHashMap<>();

    private Reference() {
        try {
            root = new YAMLMapper().readTree(FILE.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        root.get("paths")
                .forEachEntry((path, item) -> item.forEachEntry(
                        (method, node) -> entries.add(new Entry(method.toUpperCase(Locale.ROOT), path, node))));
    }

    /** Fails unless the reply's status and body are described, down to the last field. */
    public void check(String method, String url, Client.Reply reply) {
        Entry entry = find(method, url);
        JsonNode response = resolve(entry.node().at("/responses/" + reply.status()));
        if (response.isMissingNode()) {
            response = resolve(entry.node().at("/responses/default"));
            assertThat(response.get("x-statuses").valueStream().map(JsonNode::asInt))
                    .as("the statuses of %s, which said %s", entry, reply.text())
                    .contains(reply.status());
        }
        String type = reply.header("Content-Type");
        assertThat(response.path("content")
                        .propertyStream()
                        .map(Map.Entry::getKey)
                        .findFirst()
                        .orElse(""))
                .as("the type of %s", entry)
                .isEqualTo(type);
        if (type.equals("application/json") && !method.equals("HEAD")) {
            check(entry, response.get("content").get(type).get("schema"), reply.json());
        }
    }

    public void checkEvent(String url, String event, JsonNode data) {
        Entry entry = find("GET", url);
        check(
                entry,
                entry.node()
                        .at("/responses/200/content/text~1event-stream/x-events")
                        .required(event),
                data);
    }

    public void check(Entry entry, JsonNode schema, JsonNode value) {
        assertThat(compiled.computeIfAbsent(schema, given -> registry.getSchema(inline(given)))
                        .validate(value))
                .as("%s: %s", entry, value)
                .isEmpty();
    }

    /** A copy that needs no other schema, and that admits no field which it does not name. */
    public JsonNode inline(JsonNode schema) {
        JsonNode node = resolve(schema);
        if (node.isArray()) {
            return Json.MAPPER
                    .createArrayNode()
                    .addAll(node.valueStream().map(this::inline).toList());
        }
        if (!node.isObject()) {
            return node;
        }
        ObjectNode copy = Json.MAPPER.createObjectNode();
        if (node.has("allOf")) {
            ObjectNode properties = Json.MAPPER.createObjectNode();
            inline(node.get("allOf")).forEach(part -> {
                copy.setAll((ObjectNode) part);
                properties.setAll((ObjectNode) part.get("properties"));
            });
            return copy.set("properties", properties);
        }
        node.forEachEntry((name, value) -> copy.set(name, inline(value)));
        return copy.has("properties") ? copy.put("additionalProperties", false) : copy;
    }

    private JsonNode resolve(JsonNode node) {
        return node.has("$ref") ? root.requiredAt(node.get("$ref").asText().substring(1)) : node;
    }

    private Entry find(String method, String url) {
        String path = url.replaceFirst("\\?.*", "");
        return entries.stream()
                .filter(entry -> entry.method().equals(method)
                        && path.matches(entry.path().replaceAll("\\{\\w+}", "[^/]+")))
                .min(Comparator.comparing(entry -> entry.path().contains("{")))
                .orElseThrow(() -> new AssertionError("openapi.yaml lacks " + method + " " + path));
    }
}
