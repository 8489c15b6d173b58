package dev.croniq.sources.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.PlanText;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.cli.RestClient;
import dev.croniq.plugin.operations.JobSources;
import dev.croniq.plugin.operations.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "sources",
        description = "List the Croniqfiles that were applied, and their history; roll one back or delete it.")
public final class SourcesCommand extends PlannedCommand {
    private static final String SOURCE = "/v1/sources/%s";

    @Override
    public Integer call() {
        return list();
    }

    @Command(name = "list", description = "List them. This is the default.")
    int list() {
        Table table = new Table("No sources. `croniq apply --source NAME` makes one.")
                .text("NAME", "name")
                .text("JOBS", "jobs")
                .column(
                        "VERSION",
                        source -> source.at("/latest/version").asText()
                                + (source.at("/latest/cause").asText().equals("delete") ? " (deleted)" : ""))
                .column("APPLIED", source -> source.hasNonNull("latest") ? Table.time(source.at("/latest/at")) : "")
                .column("BY", source -> source.at("/latest/by").asText())
                .column("COMMIT", source -> commit(source.path("latest")))
                .text("PROBLEM", "problem");
        return show(session.client().get("/v1/sources"), table);
    }

    @Command(name = "history", description = "Say who applied what, when, and from which commit.")
    int history(@Parameters(paramLabel = "NAME") String name) {
        Table table = new Table("")
                .text("VERSION", "version")
                .time("AT", "at")
                .text("BY", "by")
                .column(
                        "WHAT",
                        one -> Table.fill(one.hasNonNull("restored") ? "{cause} to {restored}" : "{cause}", one))
                .column("COMMIT", SourcesCommand::commit)
                .text("JOBS", "jobs")
                .text("CHANGES", "changes");
        return show(session.client().get(RestClient.path(SOURCE + "/versions", name)), table);
    }

    @Command(name = "diff", description = "Show how two versions differ: by default, what the latest changed.")
    int diff(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "FROM", arity = "0..1") @Nullable Integer from,
            @Parameters(paramLabel = "TO", arity = "0..1", description = "Default: the latest.") @Nullable Integer to) {
        JsonNode answer =
                session.client().get(RestClient.query(RestClient.path(SOURCE + "/diff", name), "from", from, "to", to));
        return show(answer, () -> {
            List<String> lines = PlanText.lines(List.of(Json.MAPPER.convertValue(answer, Plan.Change[].class)));
            out().println(lines.isEmpty() ? "They define the same." : String.join("\n", lines));
        });
    }

    @Command(name = "rollback", description = "Apply an earlier version again, and undo the renames since.")
    int rollback(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(
                            paramLabel = "VERSION",
                            arity = "0..1",
                            description = "Default: the one before the latest. After a rollback, it must be given.")
                    @Nullable
                    Integer version,
            @Mixin Options options) {
        String path = RestClient.path(SOURCE + "/rollback", name);
        return carryOut(
                options,
                (dryRun, planId) ->
                        session.client().post(path, new JobSources.Rollback(name, version, dryRun, planId)));
    }

    @Command(
            name = "delete",
            description = "Retire its jobs, and remove all else that it defines. A rollback undoes this.")
    int delete(@Parameters(paramLabel = "NAME") String name, @Mixin Options options) {
        String path = RestClient.path(SOURCE, name);
        return carryOut(
                options,
                (dryRun, planId) -> session.client()
                        .send("DELETE", RestClient.query(path, "dry_run", dryRun, "plan_id", planId), null));
    }

    private static String commit(JsonNode version) {
        return version.path("commit").asText("").replaceFirst("^(\\p{XDigit}{12})\\p{XDigit}{28,}", "$1");
    }
}
