package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.croniq.cli.shared.ReportingCommand;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.cli.Contexts;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "contexts", description = "List the servers that you have signed in to, or choose one.")
public final class ContextsCommand extends ReportingCommand {

    @Override
    public Integer call() {
        Contexts stored = Contexts.read(session.environment());
        ArrayNode rows = Json.MAPPER.createArrayNode();
        stored.contexts()
                .forEach((name, context) -> rows.addObject()
                        .put("name", name)
                        .put("current", name.equals(stored.current()))
                        .put("url", context.url())
                        .put("user", context.user()));
        return show(
                rows,
                new Table("No contexts. `croniq login URL` makes one.")
                        .text("NAME", "name")
                        .text("CURRENT", "current")
                        .text("URL", "url")
                        .text("USER", "user"));
    }

    @Command(name = "use", description = "Make one the current context.")
    int use(@Parameters(paramLabel = "NAME") String name) {
        Contexts.change(session.environment(), all -> all.with(name, all.named(name)));
        return call();
    }
}
