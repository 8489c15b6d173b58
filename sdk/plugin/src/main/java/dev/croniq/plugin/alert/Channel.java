package dev.croniq.plugin.alert;

import dev.croniq.plugin.language.Directive;
import java.util.List;

/**
 * A {@code channel} of the {@code alerts} block, with its secrets in clear.
 *
 * @param target the directive that names its kind, such as {@code webhook URL}
 * @param options its other directives, whether they stand beside the target or in a block after it
 */
public record Channel(String name, Directive target, List<Directive> options) {
    public String kind() {
        return target.keyword();
    }
}
