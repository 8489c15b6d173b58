package dev.croniq.cli.local;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ReportingCommand;
import dev.croniq.cli.shared.Session;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.operations.Server;
import java.util.List;
import picocli.CommandLine.Command;

/** {@code croniq plugins} */
@Command(name = "plugins", description = "Load and list the plugins of this installation.")
public final class PluginsCommand extends ReportingCommand {
    public PluginsCommand(Session session) {
        super(session);
    }

    @Override
    public Integer call() {
        List<Server.PluginView> plugins = session.plugins().list().stream()
                .map(plugin -> new Server.PluginView(
                        plugin.getPluginId(), plugin.getVersion(), plugin.getPluginDescription(), plugin.getProvider()))
                .toList();
        return show(
                Json.MAPPER.<JsonNode>valueToTree(plugins),
                new Table("No plugins in " + session.pluginsDirectory())
                        .text("PLUGIN", "id")
                        .text("VERSION", "version")
                        .text("DESCRIPTION", "description"));
    }
}
