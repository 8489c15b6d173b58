package dev.croniq.sources;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.croniqfile.CroniqfileWriter;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.JobSetting;
import dev.croniq.plugin.model.JobSettings;
import dev.croniq.plugin.model.LikelySecrets;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Plan;
import dev.croniq.runner.common.Durations;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One definition, taken apart into named values that can be compared and shown. */
final class Fields {

    /** @param shown masked where the value has a place for secrets of its own */
    private record Value(Object real, Object shown) {}

    private static final Pattern EVENT = Pattern.compile("(include|exclude) event (\"[^\"]*+\") \\w++ (\\S++)");

    private final Map<String, Value> values = new LinkedHashMap<>();

    static Fields of(Job job, List<ScheduleDefinition> schedules, Hidden hidden) {
        Fields fields = new Fields();
        int count = 0;
        for (ScheduleDefinition schedule : schedules) {
            if (!schedule.expression().equals(ScheduleDefinition.DISABLED)) {
                fields.add(++count == 1 ? "schedule" : "schedule " + count, schedule);
            }
        }
        for (JobSetting setting : JobSettings.ALL) {
            Object value = setting.of(job);
            if (value instanceof Command command) {
                fields.add(
                        "command",
                        Json.MAPPER.valueToTree(command),
                        Json.MAPPER.valueToTree(LikelySecrets.conceal(command, hidden.secrets())));
            } else if (value instanceof Map<?, ?> pairs) {
                pairs.forEach((name, text) -> fields.put(setting.name() + "." + name, text));
            } else if (!setting.name().equals("renamed_from")) {
                fields.put(setting.name(), value);
            }
        }
        return fields.put("granted_runners", job.routing().within());
    }

    static Fields of(CalendarDefinition calendar) {
        Fields fields = new Fields().put("timezone", unlessUtc(calendar.timezone()));
        List<String> rules = new ArrayList<>();
        for (String rule : calendar.rules().lines().map(String::strip).toList()) {
            // A file has hundreds of events, of which a plan shows those that change.
            Matcher event = EVENT.matcher(rule);
            if (event.lookingAt()) {
                String name = "event " + event.group(2) + " " + event.group(3);
                fields.put(
                        fields.values.containsKey(name) ? rule : name, event.group(1) + rule.substring(event.end(2)));
            } else {
                rules.add(rule);
            }
        }
        return fields.put("rules", rules.isEmpty() ? null : String.join("; ", rules));
    }

    /** @param rules those of one name, of which a default may have several */
    static Fields of(List<AlertRule> rules) {
        Fields fields = new Fields();
        for (int i = 0; i < rules.size(); i++) {
            String suffix = i == 0 ? "" : " " + (i + 1);
            JsonNode rule = Json.MAPPER.valueToTree(rules.get(i));
            rule.properties().stream()
                    .filter(part -> !Set.of("name", "origin").contains(part.getKey()))
                    .forEach(part -> fields.add(part.getKey() + suffix, part.getValue(), part.getValue()));
        }
        return fields;
    }

    /** Nothing tells which values of a channel or a plugin's block are credentials, so only their names show. */
    static Fields ofDirectives(List<Directive> directives) {
        Fields fields = new Fields();
        directives.forEach(directive -> fields.add("", directive));
        return fields;
    }

    Fields put(String name, @Nullable Object value) {
        if (value != null && !List.of().equals(value)) {
            values.put(name, new Value(value, value));
        }
        return this;
    }

    Fields add(String name, JsonNode real, JsonNode shown) {
        if (real.isObject()) {
            String prefix = name.isEmpty() ? "" : name + ".";
            real.properties().forEach(part -> add(prefix + part.getKey(), part.getValue(), shown.path(part.getKey())));
        } else if (!real.isNull()) {
            values.put(
                    name,
                    new Value(
                            real,
                            shown.isArray()
                                    ? shown.valueStream().map(JsonNode::asText).toList()
                                    : shown.asText()));
        }
        return this;
    }

    /** @param mayCompare if not, every hidden value counts as changed, so that no plan confirms a guess at one */
    List<Plan.Field> to(Fields after, Hidden hidden, boolean mayCompare) {
        Set<String> names = new LinkedHashSet<>(after.values.keySet());
        names.addAll(values.keySet());
        List<Plan.Field> changed = new ArrayList<>();
        for (String name : names) {
            Value from = values.get(name);
            Value to = after.values.get(name);
            boolean unknown = !mayCompare
                    && from != null
                    && to != null
                    && from.shown().toString().contains(Secrets.MASK);
            if (from == null || to == null || unknown || !Objects.equals(from.real(), to.real())) {
                String remark = unknown ? " (the old value is hidden from you, and was not compared)" : "";
                changed.add(new Plan.Field(
                        name,
                        from == null ? null : text(from.shown(), hidden),
                        to == null ? null : text(to.shown(), hidden) + remark));
            }
        }
        return changed;
    }

    private void add(String name, ScheduleDefinition schedule) {
        put(name, CroniqfileWriter.expression(schedule.expression().strip()));
        put(name + ".timezone", unlessUtc(schedule.timezone()));
        put(name + ".calendar", schedule.calendar());
        put(name + ".if_closed", schedule.ifClosed() == ScheduleDefinition.IfClosed.SKIP ? null : schedule.ifClosed());
        put(name + ".window", schedule.window());
        put(name + ".not_before", schedule.notBefore());
        put(name + ".not_after", schedule.notAfter());
        put(name + ".days", schedule.daysBoth() ? "both" : null);
        put(name + ".spread", schedule.spread());
        put(name + ".enabled", schedule.enabled() ? null : false);
    }

    private void add(String prefix, Directive directive) {
        String name = prefix + directive.keyword();
        if (directive.block() == null || !directive.values().isEmpty()) {
            Value value = new Value(
                    directive.values().stream().map(Directive.Value::text).toList(),
                    directive.values().isEmpty() ? "set" : Secrets.MASK);
            values.merge(name, value, (first, next) -> new Value(List.of(first.real(), next.real()), Secrets.MASK));
        }
        directive.children().forEach(child -> add(name + ".", child));
    }

    private static @Nullable ZoneId unlessUtc(@Nullable ZoneId zone) {
        return zone == null || zone.normalized().equals(ZoneOffset.UTC) ? null : zone;
    }

    private static String text(Object value, Hidden hidden) {
        if (value instanceof List<?> items) {
            return items.stream().map(item -> text(item, hidden)).collect(Collectors.joining(", "));
        }
        if (value instanceof Duration duration) {
            return duration.isZero() ? "none" : Durations.format(duration);
        }
        return value instanceof Enum<?> choice
                ? choice.name().toLowerCase(Locale.ROOT)
                : hidden.secrets().mask(hidden.whole(value.toString()));
    }
}
