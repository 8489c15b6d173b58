package dev.croniq.croniqfile;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.Position;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one load of a source may read, and what it has. */
final class SourceReading {
    /** @param value null for a stand-in */
    private record Use(String name, @Nullable String value) {}

    final SourceValues values;

    /** The server's own, such as {@code smtp}, on which a source's channels rely. */
    final List<Directive> serverBlocks;

    private final Map<Position, Use> uses = new LinkedHashMap<>();
    private final Map<String, Position> places = new LinkedHashMap<>();
    private final Map<String, String> plain = new TreeMap<>();
    private final Map<String, String> secret = new TreeMap<>();
    private final Set<String> incomplete = new HashSet<>();

    SourceReading(SourceValues values, List<Directive> serverBlocks) {
        this.values = values;
        this.serverBlocks = serverBlocks;
    }

    void used(Position at, String name, @Nullable String value) {
        uses.put(at, new Use(name, value));
    }

    void declared(String head, Directive block) {
        places.put(head, block.position());
        if (!uses.isEmpty() && holdsStandIn(block)) {
            incomplete.add(head);
        }
    }

    /** Call it once the report knows which values are secret. Plain ones are stored, so none may be both. */
    void sortValues(Report report) {
        uses.forEach((at, use) -> {
            if (use.value() != null) {
                (report.hides(at) ? secret : plain).put(use.name(), use.value());
            }
        });
        uses.forEach((at, use) -> {
            if (!report.hides(at) && secret.containsKey(use.name())) {
                report.error(
                        at,
                        "{%s} is a secret in a command or a channel, but here it would be stored and shown"
                                .formatted(use.name()),
                        "write the value out here, or use another name");
            }
        });
    }

    SourceFile of(Croniqfile file) {
        return new SourceFile(file, places, plain, secret, incomplete);
    }

    private boolean holdsStandIn(Directive directive) {
        return directive.values().stream()
                        .map(value -> uses.get(value.position()))
                        .anyMatch(use -> use != null && use.value() == null)
                || directive.children().stream().anyMatch(this::holdsStandIn);
    }
}
