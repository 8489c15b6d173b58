package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "forecast", description = "List what fires in the time ahead.")
public final class ForecastCommand extends RemoteCommand {

    @Option(names = "--minutes", paramLabel = "N", description = "How far ahead. Default: 60.")
    @Nullable
    Integer minutes;

    @Override
    public Integer call() {
        JsonNode forecast = query("/v1/dashboard/forecast", "window_minutes", minutes);
        return show(
                forecast,
                () -> new Table("Nothing fires.")
                        .time("FROM", "start")
                        .text("FIRES", "count")
                        .text("JOBS", "jobs")
                        .print(
                                forecast.withArrayProperty("buckets")
                                        .removeIf(bucket -> bucket.path("count").asLong() == 0),
                                out()));
    }
}
