package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.cli.RestClient;
import java.time.ZoneId;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "stats", description = "Say how often jobs ran and failed, and how long they took.")
public final class StatsCommand extends RemoteCommand {

    @Parameters(paramLabel = "JOB", arity = "0..1", description = "Default: every job.")
    @Nullable
    String key;

    @Option(names = "--days", paramLabel = "N", description = "Default: 7. For every job, one of 1, 7 and 30.")
    int days = 7;

    @Option(names = "--trend", description = "A job's results and lateness for each day. With --days 1, for each hour.")
    boolean trend;

    @Override
    public Integer call() {
        String window = days == 1 ? "24h" : days + "d";
        if (trend) {
            if (key == null || !Set.of(1, 7, 30).contains(days)) {
                throw mistake("--trend takes a job, and 1, 7 or 30 days");
            }
            JsonNode spans =
                    query(RestClient.path("/v1/jobs/%s/trend", key), "window", window, "tz", ZoneId.systemDefault());
            return show(
                    spans,
                    () -> new Table("")
                            .time("FROM", "start")
                            .text("COMPLETED", "completed")
                            .text("FAILED", "failed")
                            .text("MEDIAN LATE MS", "late_median_ms")
                            .text("MOST LATE MS", "late_max_ms")
                            .print(spans.path("buckets"), out()));
        }
        if (key == null) {
            JsonNode all = query("/v1/insights/runtime", "window", window);
            return show(
                    all,
                    () -> new Table("Nothing has run.")
                            .text("JOB", "job_key")
                            .text("RUNS", "runs")
                            .text("FAILED", "failed")
                            .text("TOTAL MS", "total_ms")
                            .text("MEDIAN MS", "succeeded_median_ms")
                            .text("MEDIAN WAIT MS", "wait_median_ms")
                            .print(all.path("jobs"), out()));
        }
        JsonNode stats = query(RestClient.path("/v1/jobs/%s/stats", key), "days", days);
        return show(
                stats,
                () -> new Table("")
                        .column(
                                "Runs",
                                one -> Table.fill("{total}: {completed} completed, {failed} failed, {dead} dead", one))
                        .text("Median ms", "p50_ms")
                        .text("95th percentile ms", "p95_ms")
                        .time("Last success", "last_success_at")
                        .time("Last failure", "last_failure_at")
                        .printOne(stats, out()));
    }
}
