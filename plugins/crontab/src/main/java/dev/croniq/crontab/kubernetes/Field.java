package dev.croniq.crontab.kubernetes;

import dev.croniq.crontab.draft.TextFile;
import dev.croniq.plugin.Texts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A part of a manifest, which knows its line and which of its members nobody has asked for. It may be absent. */
final class Field {
    /** Says which line is at fault, and why. */
    static final class Fault extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final int line;

        Fault(int line, String reason) {
            super(reason, null, false, false);
            this.line = line;
        }
    }

    final String name;
    final int line;
    private final @Nullable Node node;
    private final Set<String> asked = new HashSet<>();
    private @Nullable Map<String, Field> members;

    Field(String name, int line, @Nullable Node node) {
        this.name = name;
        this.line = line;
        this.node = node == null || node.getTag().equals(Tag.NULL) ? null : node;
    }

    static Field of(String name, Node node) {
        return new Field(name, node.getStartMark().getLine() + 1, node);
    }

    /** An empty map or list counts as absent, since kubectl prints those. */
    boolean isSet() {
        return node != null
                && !(node instanceof MappingNode map && map.getValue().isEmpty())
                && !(node instanceof SequenceNode list && list.getValue().isEmpty());
    }

    boolean isList() {
        return node instanceof SequenceNode;
    }

    boolean isMap() {
        return node instanceof MappingNode;
    }

    Field get(String key) {
        asked.add(key);
        Field member = members().get(key);
        return member == null ? new Field(key, line, null) : member;
    }

    Field require(String key) {
        Field member = get(key);
        if (!member.isSet()) {
            throw members().values().stream()
                    .filter(other -> other.name.equalsIgnoreCase(key) && !other.name.equals(key))
                    .findFirst()
                    .map(other -> other.fault("is not known to Kubernetes; write " + key))
                    .orElseGet(() -> fault("has no " + key));
        }
        return member;
    }

    List<Field> unread() {
        return members().values().stream()
                .filter(member -> member.isSet() && !asked.contains(member.name))
                .toList();
    }

    /** The name that was asked for, if this one differs from it only in letter case. */
    Optional<String> meant(String written) {
        return asked.stream().filter(written::equalsIgnoreCase).findFirst();
    }

    List<Field> items() {
        if (node == null) {
            return List.of();
        }
        if (!(node instanceof SequenceNode list)) {
            throw fault("must be a list");
        }
        return list.getValue().stream()
                .map(item -> of("an item of " + name, item))
                .toList();
    }

    /** Empty if it is absent. */
    String text() {
        if (node == null) {
            return "";
        }
        if (!(node instanceof ScalarNode scalar)) {
            throw fault("must be a text; if this is a template, render it first");
        }
        if (TextFile.isGarbled(scalar.getValue())) {
            throw new Fault(line, TextFile.NOT_UTF8);
        }
        return scalar.getValue();
    }

    long number(long otherwise) {
        if (isSet() && !text().matches("0|[1-9]\\d{0,9}")) {
            throw fault("must be a whole number from 0 to 9999999999");
        }
        return isSet() ? Long.parseLong(text()) : otherwise;
    }

    boolean isTrue() {
        if (!text().matches("(?i)|true|false|yes|no|on|off")) {
            throw fault("must be true or false");
        }
        return text().matches("(?i)true|yes|on");
    }

    Fault fault(String problem) {
        return new Fault(line, Texts.cut(name, 100) + " " + problem);
    }

    private Map<String, Field> members() {
        if (members == null) {
            if (node != null && !isMap()) {
                throw fault("must be a map of fields");
            }
            Map<String, Field> found = new LinkedHashMap<>();
            if (node instanceof MappingNode map) {
                collect(map, found, new HashSet<>());
            }
            members = found;
        }
        return members;
    }

    /** A map's own fields win over those that it merges in. The parser's merging never ends if a map names itself. */
    private static void collect(MappingNode map, Map<String, Field> found, Set<Node> visited) {
        if (!visited.add(map)) {
            return;
        }
        Set<String> own = new HashSet<>();
        List<Field> merged = new ArrayList<>();
        for (NodeTuple entry : map.getValue()) {
            Field key = of("the name of a field", entry.getKeyNode());
            Field member = new Field(key.text(), key.line, entry.getValueNode());
            if (entry.getKeyNode().getTag().equals(Tag.MERGE)) {
                merged.addAll(member.isList() ? member.items() : List.of(member));
            } else if (own.add(member.name)) {
                found.putIfAbsent(member.name, member);
            } else {
                throw member.fault("is set twice; does a --- belong between two objects?");
            }
        }
        for (Field other : merged) {
            if (!(other.node instanceof MappingNode more)) {
                throw other.fault("must name a map");
            }
            collect(more, found, visited);
        }
    }
}
