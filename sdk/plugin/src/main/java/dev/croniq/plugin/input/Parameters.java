package dev.croniq.plugin.input;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Gives the texts of a path or query the JSON types that a request record expects. */
final class Parameters {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final Pattern WHOLE_NUMBER = Pattern.compile("-?[0-9]{1,18}");
    private static final Set<Class<?>> WHOLE_TYPES = Set.of(int.class, Integer.class, long.class, Long.class);
    private static final ClassValue<Map<String, RecordComponent>> FIELDS = new ClassValue<>() {
        @Override
        protected Map<String, RecordComponent> computeValue(Class<?> type) {
            return Arrays.stream(type.getRecordComponents())
                    .collect(Collectors.toUnmodifiableMap(Parameters::name, component -> component));
        }
    };

    private Parameters() {}

    static void fill(ObjectNode fields, Map<String, List<String>> parameters, Class<?> type) {
        parameters.forEach((name, texts) -> {
            RecordComponent component = FIELDS.get(type).get(name);
            // A form sends its blank inputs as "name=", which filters nothing.
            if (component != null && (isFlag(component) || !texts.stream().allMatch(String::isEmpty))) {
                JsonNode value = value(component, texts);
                if (fields.hasNonNull(name) && !fields.get(name).asText().equals(value.asText())) {
                    throw Complaints.at(
                            name, "invalid_value", "differs from the one in the URL, and cannot be changed");
                }
                fields.set(name, value);
            }
        });
    }

    static String name(RecordComponent component) {
        JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
        return renamed != null
                ? renamed.value()
                : PropertyNamingStrategies.SnakeCaseStrategy.INSTANCE.translate(component.getName());
    }

    static boolean isFlag(RecordComponent component) {
        return component.getType() == boolean.class || component.getType() == Boolean.class;
    }

    /** Text that does not fit stays text, and is then refused like a wrong type in a body. */
    private static JsonNode value(RecordComponent component, List<String> texts) {
        if (Collection.class.isAssignableFrom(component.getType())) {
            var items = NODES.arrayNode();
            texts.stream()
                    .flatMap(text -> Arrays.stream(text.split(",", -1)))
                    .map(String::strip)
                    .filter(item -> !item.isEmpty())
                    .forEach(items::add);
            return items;
        }
        if (texts.size() > 1) {
            throw Complaints.at(name(component), "invalid_value", "is given more than once");
        }
        String text = texts.get(0);
        if (isFlag(component)) {
            return switch (text.toLowerCase(Locale.ROOT)) {
                case "", "true", "1" -> NODES.booleanNode(true);
                case "false", "0" -> NODES.booleanNode(false);
                default -> NODES.textNode(text);
            };
        }
        return WHOLE_TYPES.contains(component.getType())
                        && WHOLE_NUMBER.matcher(text).matches()
                ? NODES.numberNode(Long.parseLong(text))
                : NODES.textNode(text);
    }
}
