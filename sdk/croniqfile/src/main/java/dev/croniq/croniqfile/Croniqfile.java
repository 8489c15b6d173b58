package dev.croniq.croniqfile;

import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Secrets;
import java.util.List;

/**
 * A compiled Croniqfile.
 *
 * @param definitions with secrets in clear, as runners need them; mask them before they are stored or shown
 * @param blocks the top-level blocks that plugins claim, each checked by its plugin
 * @param channels where alerts go, each checked by its notifier
 */
public record Croniqfile(
        Definitions definitions,
        Settings settings,
        Secrets secrets,
        List<Directive> blocks,
        List<Channel> channels,
        List<Diagnostic> warnings,
        Sources sources) {

    /** The definitions as they may be stored or shown. */
    public Definitions maskedDefinitions() {
        return new Definitions(
                definitions.jobs().stream().map(secrets::mask).toList(),
                definitions.schedules(),
                definitions.calendars(),
                definitions.groups(),
                definitions.alertRules());
    }

    @Override
    public String toString() {
        return "Croniqfile[" + definitions.jobs().size() + " jobs]";
    }
}
