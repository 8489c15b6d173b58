package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.PlanOptions;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.operations.Plan;
import dev.croniq.plugin.operations.Reload;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "reload",
        description =
                "Have the server read its own Croniqfile again. A faulty one changes nothing. To send yours, use apply.")
public final class ReloadCommand extends RemoteCommand {
    @Mixin
    PlanOptions options = new PlanOptions();

    @Override
    public Integer call() {
        JsonNode result = api().post("/v1/admin/reload-config", new Reload.Request(options.dryRun, options.id));
        JsonNode diff = result.path("diff");
        Plan plan = result.hasNonNull("plan") ? Json.MAPPER.convertValue(result.path("plan"), Plan.class) : null;
        show(result, () -> {
            if (plan != null) {
                out().println(options.text(plan));
            } else {
                diff.path("added").forEach(key -> say("+ job " + key.asText()));
                diff.path("removed").forEach(key -> say("- job " + key.asText()));
                diff.path("changed").forEach(key -> say("~ job " + key.asText()));
            }
            result.path("warnings").forEach(warning -> note("warning: " + warning.asText()));
            result.path("pending_restart").forEach(name -> note("warning: " + name.asText() + " needs a restart"));
            String whose = Table.fill("the server's own file, {file} on {host}", result);
            say(
                    options.dryRun
                            ? "Nothing was changed; there are %s job(s) in %s".formatted(diff.path("total"), whose)
                            : "Reloaded %s job(s) from %s".formatted(diff.path("total"), whose));
        });
        return options.exit(
                plan != null ? !plan.changes().isEmpty() : diff.valueStream().anyMatch(keys -> !keys.isEmpty()));
    }
}
