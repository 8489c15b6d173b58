package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.Printable;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.runner.common.Durations;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "top", description = "Watch what runs, what waits and what has failed, until Ctrl-C.")
public final class TopCommand extends RemoteCommand {

    private static final String CLEAR_SCREEN = "\033[H\033[J";

    @Option(names = "--job", paramLabel = "GLOB", description = "Only these jobs' runs.")
    @Nullable
    String jobs;

    @Option(names = "--interval", paramLabel = "SECONDS", description = "Default: 2.")
    int interval = 2;

    @Option(names = "--limit", paramLabel = "N", description = "The rows of each list. Default: 8.")
    int limit = 8;

    @Option(names = "--once", description = "Print it once, and exit.")
    boolean once;

    // The launcher picks the console that is null without a terminal, on every version of Java.
    @SuppressWarnings("SystemConsoleNull")
    @Override
    public Integer call() throws InterruptedException {
        if (interval < 1) {
            throw mistake("--interval must be at least 1");
        }
        String between = System.console() == null || json || once ? "" : CLEAR_SCREEN;
        // Only the first look may fail for good: a server that restarts is what people watch for.
        String frame = frame();
        while (true) {
            out().print(between + frame);
            if (out().checkError() || once) {
                return ExitCode.OK;
            }
            TimeUnit.SECONDS.sleep(interval);
            try {
                frame = (between.isEmpty() && !json ? "\n" : "") + frame();
            } catch (OperationException refusal) {
                if (ExitCode.of(refusal) != ExitCode.UNAVAILABLE) {
                    throw refusal;
                }
                frame = (json ? Json.write(refusal.body()) : Printable.line(refusal.getMessage())) + "\n";
            }
        }
    }

    private String frame() {
        Instant now = Instant.now();
        ObjectNode all = Json.MAPPER.createObjectNode().set("health", get("/health"));
        all.set("running", runs("claimed", null));
        all.set("queued", runs("queued", null));
        all.set("failed", runs("failed,dead", now.minus(Duration.ofHours(1))));
        if (json) {
            return Json.write(all) + "\n";
        }
        StringWriter text = new StringWriter();
        PrintWriter page = new PrintWriter(text);
        JsonNode health = all.path("health");
        page.println(api().url() + "  " + dev.croniq.cli.shared.Times.show(now)
                + (health.path("maintenance").path("active").asBoolean() ? "  IN MAINTENANCE" : ""));
        page.println(Table.fill(
                "{running} running, {queued} queued; runners: {runners_online} online, {runners_stale} stale, {runners_dead} dead\n",
                health));
        table("RUNNING", "Nothing runs.")
                .column("FOR", run -> since(run.path("claimed_at"), now))
                .text("RUNNER", "runner_id")
                .print(all.path("running"), page);
        page.println();
        table("QUEUED", "Nothing waits.")
                .column("DUE FOR", run -> since(run.path("fire_at"), now))
                .print(all.path("queued"), page);
        page.println();
        table("FAILED", "No run of the last hour has failed.")
                .column("AGO", run -> since(run.path("completed_at"), now))
                .note("ERROR", "error")
                .print(all.path("failed"), page);
        return text.toString();
    }

    private JsonNode runs(String states, @Nullable Instant since) {
        return query("/v1/executions", "job_key", jobs, "state", states, "since", since, "limit", limit);
    }

    private static Table table(String title, String whenEmpty) {
        return new Table(whenEmpty).text(title, "job_key").text("ID", "id").text("ATTEMPT", "attempt");
    }

    private static String since(JsonNode time, Instant now) {
        Instant then = time.isTextual() ? Instant.parse(time.asText()) : now;
        return then.isBefore(now) ? Durations.format(Duration.between(then, now).truncatedTo(ChronoUnit.SECONDS)) : "";
    }
}
