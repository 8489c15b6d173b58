package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.Table;
import dev.croniq.cli.shared.Times;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.cli.RestClient;
import dev.croniq.plugin.operations.Backfills;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "backfill",
        description = {
            "Run a job for planned times in the past, leaving out those that succeeded.",
            "It shows the progress, and exits with 0 only if every slot succeeds. The server carries on if you stop watching.",
            "With no range, it lists the job's backfills."
        })
public final class BackfillCommand extends BackfillWatcher {

    @Parameters(paramLabel = "JOB")
    String jobKey;

    @Option(
            names = "--from",
            paramLabel = "TIME",
            converter = Times.class,
            description = "The first time, in this machine's zone. A date means its midnight.")
    @Nullable
    Instant from;

    @Option(
            names = "--to",
            paramLabel = "TIME",
            converter = Times.class,
            description = "The last time, which is included.")
    @Nullable
    Instant to;

    @Option(names = "--dry-run", description = "Only list what would run.")
    boolean dryRun;

    @Option(names = "--force", description = "Also run slots that succeeded, or are older than the kept history.")
    boolean force;

    @Option(names = "--parallel", paramLabel = "N", description = "How many slots run at once. Default: 2.")
    @Nullable
    Integer parallel;

    @Option(names = "--detach", description = "Start it, and do not watch.")
    boolean detach;

    @Option(names = "--cancel", description = "Cancel the job's running backfill.")
    boolean cancel;

    @Override
    public Integer call() {
        if (from != null && to != null && !cancel) {
            return start(new Backfills.Start(jobKey, from, to, dryRun, force, parallel));
        }
        if (from != null || to != null || dryRun || force || detach || parallel != null) {
            throw mistake(cancel ? "--cancel takes only the job" : "give both --from and --to");
        }
        JsonNode all = get("/v1/jobs/%s/backfills", jobKey);
        return cancel ? cancel(all) : list(all);
    }

    private int start(Backfills.Start request) {
        JsonNode backfill = api().post(RestClient.path("/v1/jobs/%s/backfill", jobKey), request);
        int total = backfill.path("total").asInt();
        String plan = "%s of %s, leaving out %s that succeeded or are under way"
                .formatted(total == 1 ? "1 slot" : total + " slots", jobKey, backfill.path("left_out"));
        if (dryRun) {
            return show(backfill, () -> {
                backfill.path("slots").forEach(slot -> say(Table.time(slot)));
                if (backfill.path("slots").size() < total) {
                    say("...");
                }
                say("It would run " + plan);
            });
        }
        if (detach) {
            return show(backfill, "Running " + plan);
        }
        note("Running " + plan);
        JsonNode end = watch(backfill);
        show(end, (isIn("cancelled", end) ? "Cancelled: " : "Done: ") + progress(end));
        return end.path("succeeded").asInt() == total ? ExitCode.OK : ExitCode.FAILED;
    }

    private int cancel(JsonNode all) {
        JsonNode running = all.valueStream()
                .filter(backfill -> isIn("running", backfill))
                .findFirst()
                .orElseThrow(() -> OperationException.notFound("running backfill of", jobKey));
        JsonNode end = act("/v1/backfills/%s/cancel", running.path("id").asText());
        return show(end, "Cancelled: " + progress(end));
    }

    private int list(JsonNode all) {
        return show(
                all,
                new Table("No backfills. Start one with --from and --to.")
                        .time("STARTED", "created_at")
                        .time("FROM", "from")
                        .time("TO", "to")
                        .text("STATE", "state")
                        .column("PROGRESS", BackfillWatcher::progress));
    }
}
