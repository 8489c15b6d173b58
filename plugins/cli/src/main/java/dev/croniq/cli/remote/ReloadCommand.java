package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "reload", description = "Have the server read its Croniqfile again. A faulty one changes nothing.")
public final class ReloadCommand extends RemoteCommand {
    @Option(names = "--dry-run", description = "Only say what would change.")
    boolean dryRun;

    @Override
    public Integer call() {
        JsonNode result = api().post("/v1/admin/reload-config?dry_run=" + dryRun, null);
        JsonNode diff = result.path("diff");
        return show(result, () -> {
            diff.path("added").forEach(key -> say("+ " + key.asText()));
            diff.path("removed").forEach(key -> say("- " + key.asText()));
            diff.path("changed").forEach(key -> say("~ " + key.asText()));
            result.path("warnings").forEach(warning -> note("warning: " + warning.asText()));
            result.path("pending_restart").forEach(name -> note("warning: " + name.asText() + " needs a restart"));
            say((dryRun ? "Nothing was changed; the file has %s job(s)" : "Reloaded %s job(s)")
                    .formatted(diff.path("total")));
        });
    }
}
