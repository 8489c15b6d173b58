package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.PlanOptions;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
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
        JsonNode result = reload();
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

    /** A refusal's message has only the first of the file's errors, so they are listed in its place. */
    private JsonNode reload() {
        try {
            return api().post("/v1/admin/reload-config", new Reload.Request(options.dryRun, options.id));
        } catch (OperationException refusal) {
            JsonNode errors = Json.MAPPER.valueToTree(refusal.details()).path("errors");
            if (errors.size() < 2) {
                throw refusal;
            }
            errors.forEach(error -> note(Table.fill("error: {file}:{line}:{column}: {message}", error)));
            throw new OperationException(
                    refusal.status(), refusal.code(), "the file has errors, so nothing was changed");
        }
    }
}
