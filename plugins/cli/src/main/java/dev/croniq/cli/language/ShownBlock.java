package dev.croniq.cli.language;

import dev.croniq.plugin.language.Directive;
import java.util.List;

/** A plugin's block as it is printed: without positions or secrets. */
record ShownBlock(String name, List<String> values, List<ShownBlock> block) {
    static List<ShownBlock> of(List<Directive> directives) {
        return directives.stream()
                .map(directive -> new ShownBlock(
                        directive.name(),
                        directive.values().stream().map(Directive.Value::masked).toList(),
                        of(directive.children())))
                .toList();
    }
}
