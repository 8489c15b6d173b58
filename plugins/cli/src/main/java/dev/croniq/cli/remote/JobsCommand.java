package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.runner.common.Glob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "jobs", description = "List the jobs, how each last ended, and when it fires next.")
public final class JobsCommand extends RemoteCommand {
    @Parameters(paramLabel = "GLOB", description = "Only these, such as 'billing:*'.")
    List<String> globs = new ArrayList<>();

    @Override
    public Integer call() {
        Map<String, JsonNode> results = lastResults();
        ArrayNode jobs = Json.MAPPER.createArrayNode();
        for (JsonNode job : get("/v1/jobs")) {
            String key = job.path("job_key").asText();
            if (globs.isEmpty() || Glob.matchesAny(globs, key)) {
                jobs.add(((ObjectNode) job).<JsonNode>set("last_result", results.get(key)));
            }
        }
        return show(
                jobs,
                new Table("No jobs.")
                        .text("JOB", "job_key")
                        .column("STATE", JobsCommand::state)
                        .column("LAST RESULT", job -> result(job.path("last_result")))
                        .time("NEXT FIRE", "next_fire_at")
                        .text("QUEUED", "queued")
                        .text("RUNNING", "running")
                        .column(
                                "SCHEDULE",
                                job -> String.join("; ", job.path("schedules").findValuesAsText("description"))));
    }

    /** The list must still come to a key that may not read the history, and from a server without that plugin. */
    private Map<String, JsonNode> lastResults() {
        Map<String, JsonNode> results = new HashMap<>();
        try {
            get("/v1/last-results")
                    .forEach(last ->
                            results.put(((ObjectNode) last).remove("job_key").asText(), last));
        } catch (OperationException refusal) {
            if (!Set.of(403, 404, 501).contains(refusal.status())) {
                throw refusal;
            }
            note("The last results are not shown: " + refusal.getMessage());
        }
        return results;
    }

    private static String result(JsonNode last) {
        return last.isObject()
                ? (last.path("succeeded").asBoolean() ? "succeeded " : "FAILED ") + Table.time(last.path("at"))
                : "";
    }

    static String state(JsonNode job) {
        JsonNode pause = job.path("pause");
        if (pause.hasNonNull("until")) {
            return "paused until " + Table.time(pause.path("until"));
        }
        return job.path("is_active").asBoolean() ? "active" : "paused";
    }
}
