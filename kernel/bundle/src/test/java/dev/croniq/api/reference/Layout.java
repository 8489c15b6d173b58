package dev.croniq.api.reference;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import java.io.StringWriter;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Writes openapi.yaml with one line for each parameter and property, so that people can go on editing it. */
final class Layout {
    private static final Pattern ONE_LINE = Pattern.compile(".*/(required|enum|examples?|x-statuses|schema|-|204)"
            + "|/paths/.*/(get|head|post|put|patch|delete)/(tags|security)"
            + "|.*/(properties|x-events|parameters)/[^/]+");

    private Layout() {}

    static String of(JsonNode file) {
        DumperOptions options = new DumperOptions();
        options.setSplitLines(false);
        options.setIndicatorIndent(2);
        options.setIndentWithIndicator(true);
        Yaml yaml = new Yaml(options);
        Node root = yaml.represent(Json.read(Json.write(file), Object.class));
        style(root, file, "");
        StringWriter text = new StringWriter();
        yaml.serialize(root, text);
        return text.toString()
                .replaceAll("(?<!paths:|schemas:)\n(?=(paths|components|  /.*|  schemas| {4}[A-Z]\\w+):\n)", "\n\n");
    }

    private static void style(Node node, JsonNode value, String path) {
        if (node instanceof CollectionNode<?> collection) {
            boolean oneLine =
                    ONE_LINE.matcher(path).matches() || value.has("$ref") || (value.has("schema") && value.size() == 1);
            collection.setFlowStyle(
                    oneLine && value.findValue("properties") == null ? FlowStyle.FLOW : FlowStyle.BLOCK);
        }
        if (node instanceof MappingNode map) {
            map.getValue().forEach(member -> {
                String key = ((ScalarNode) member.getKeyNode()).getValue();
                style(member.getValueNode(), value.get(key), path + "/" + key);
            });
        } else if (node instanceof SequenceNode list) {
            for (int i = 0; i < value.size(); i++) {
                style(list.getValue().get(i), value.get(i), path + "/-");
            }
        }
    }
}
