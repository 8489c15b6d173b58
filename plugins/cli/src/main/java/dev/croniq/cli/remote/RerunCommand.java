package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.Table;
import dev.croniq.cli.shared.Times;
import dev.croniq.plugin.cli.RestClient;
import dev.croniq.plugin.operations.Backfills;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rerun",
        description = {
            "Run a step of a chain again, and the steps that follow it, for the same round.",
            "It lists what runs and what does not, waits, and exits with 0 only if all that ran succeeded."
        })
public final class RerunCommand extends BackfillWatcher {
    @Parameters(paramLabel = "JOB")
    String jobKey;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            converter = Times.class,
            description = "The job's planned time in that round, in this machine's zone. Default: the newest round.")
    @Nullable
    Instant at;

    @Option(names = "--dry-run", description = "Only list what would run.")
    boolean dryRun;

    @Option(names = "--detach", description = "Start it, and do not watch.")
    boolean detach;

    @Override
    public Integer call() {
        ObjectNode rerun = (ObjectNode)
                api().post(RestClient.path("/v1/jobs/%s/rerun", jobKey), new Backfills.Rerun(jobKey, at, dryRun));
        if (dryRun || detach) {
            return show(rerun, () -> describe(rerun, this::say));
        }
        describe(rerun, this::note);
        JsonNode end = watch(rerun.path("backfill"));
        boolean good = end.path("succeeded").asInt() == 1;
        List<String> leftOut = rerun.path("left_out").findValuesAsText("job_key");
        String rest = leftOut.isEmpty() ? "" : "; left out: " + String.join(", ", leftOut);
        show(
                rerun.set("backfill", end),
                (good ? "Done: all that ran succeeded" : "A step did not succeed; see croniq round " + jobKey) + rest);
        return good ? ExitCode.OK : ExitCode.FAILED;
    }

    private void describe(JsonNode rerun, Consumer<String> line) {
        line.accept("The round of " + Table.time(rerun.path("at")));
        rerun.path("runs").forEach(step -> line.accept(describe(dryRun ? "Would run" : "Runs", step)));
        rerun.path("on_failure").forEach(step -> line.accept(describe("On a failure:", step)));
        rerun.path("left_out").forEach(step -> line.accept(describe("Leaves out", step)));
    }

    private static String describe(String verb, JsonNode step) {
        return verb + " " + step.path("job_key").asText()
                + (step.hasNonNull("note") ? ". " + step.path("note").asText() : "");
    }
}
