package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.Json;
import dev.croniq.runner.common.Glob;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "jobs", description = "List the jobs, and when each fires next.")
public final class JobsCommand extends RemoteCommand {
    @Parameters(paramLabel = "GLOB", description = "Only these, such as 'billing:*'.")
    List<String> globs = new ArrayList<>();

    @Override
    public Integer call() {
        ArrayNode jobs = Json.MAPPER.createArrayNode();
        for (JsonNode job : get("/v1/jobs")) {
            if (globs.isEmpty() || Glob.matchesAny(globs, job.path("job_key").asText())) {
                jobs.add(job);
            }
        }
        return show(
                jobs,
                new Table("No jobs.")
                        .text("JOB", "job_key")
                        .column("STATE", JobsCommand::state)
                        .time("NEXT FIRE", "next_fire_at")
                        .text("QUEUED", "queued")
                        .text("RUNNING", "running")
                        .column(
                                "SCHEDULE",
                                job -> String.join("; ", job.path("schedules").findValuesAsText("description"))));
    }

    static String state(JsonNode job) {
        JsonNode pause = job.path("pause");
        if (pause.hasNonNull("until")) {
            return "paused until " + Table.time(pause.path("until"));
        }
        return job.path("is_active").asBoolean() ? "active" : "paused";
    }
}
