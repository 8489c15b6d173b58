package dev.croniq.launcher;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ReportingCommand;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.operations.Server;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "plugins", description = "Load and list the plugins of this installation.")
final class PluginsCommand extends ReportingCommand {
    @Override
    public Integer call() {
        List<Server.PluginView> plugins = Launch.of(session).plugins().list().stream()
                .map(plugin -> new Server.PluginView(
                        plugin.getPluginId(), plugin.getVersion(), plugin.getPluginDescription(), plugin.getProvider()))
                .toList();
        return show(
                Json.MAPPER.<JsonNode>valueToTree(plugins),
                new Table("No plugins in " + Launch.of(session).pluginsDirectory())
                        .text("PLUGIN", "id")
                        .text("VERSION", "version")
                        .text("DESCRIPTION", "description"));
    }
}
