package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.Printable;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.cli.RestClient;
import dev.croniq.runner.common.Escapes;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** Prints an execution's output. It asks page by page, which lets it carry on after a restart or a failover. */
final class LogReader {
    private static final int PAGE = 5000;
    private static final int WAIT_MS = 250;
    private static final int ROUNDS_UNTIL_HINT = 20;
    private static final int SECONDS_OF_OUTAGE = 120;

    private final RestClient api;
    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean json;
    private final ProgressLine progress;

    LogReader(RestClient api, PrintWriter out, PrintWriter err, boolean json) {
        this.api = api;
        this.out = out;
        this.err = err;
        this.json = json;
        progress = new ProgressLine(err);
    }

    void print(String id) {
        printAfter(id, 0, api::get);
        JsonNode status = api.get(statusPath(id));
        progress.finish(status.path("progress").asText(""));
        tellOfGap(status);
    }

    private static String statusPath(String id) {
        return RestClient.path("/v1/executions/%s/logs/status", id);
    }

    /** A log that was removed needs no such word, since its only line says so. */
    private boolean tellOfGap(JsonNode status) {
        boolean gap = status.path("left_out").asLong() > 0;
        if (gap) {
            progress.clear();
            err.println(status.path("notice").asText());
        }
        return gap;
    }

    /** @return the last attempt, once it has ended */
    JsonNode followRetries(String id) {
        JsonNode end = follow(id);
        while (end.hasNonNull("retry_id")) {
            end = follow(end.path("retry_id").asText());
        }
        return end;
    }

    private JsonNode follow(String id) {
        long seen = 0;
        boolean toldOfGap = false;
        for (long round = 1; ; round++) {
            // The state comes first: a runner sends its output before its result, so no line is left behind.
            JsonNode execution = throughOutage(RestClient.path("/v1/executions/%s?wait_ms=%s", id, WAIT_MS));
            JsonNode status = throughOutage(statusPath(id));
            seen = printAfter(id, seen, this::throughOutage);
            toldOfGap = toldOfGap || tellOfGap(status);
            String state = execution.path("state").asText();
            boolean finished = !state.equals("queued") && !state.equals("claimed");
            if (finished && !status.path("open").asBoolean()) {
                progress.finish(status.path("progress").asText(""));
                err.println(Printable.line(ending(execution, state)));
                return execution;
            }
            // A line that came since may have ended it.
            if (seen <= status.path("last_seq").asLong()) {
                progress.show(status.path("progress").asText(""));
            }
            if (finished) {
                // It is cancelled and its runner has not let go yet, which the server cannot be asked to wait for.
                LockSupport.parkNanos(Duration.ofMillis(WAIT_MS).toNanos());
            }
            if (round == ROUNDS_UNTIL_HINT && state.equals("queued")) {
                err.println("Still queued, and due at %s. If no runner can take it, `croniq status` says so."
                        .formatted(Table.time(execution.path("fire_at"))));
            }
        }
    }

    private static String ending(JsonNode execution, String state) {
        String error = execution.path("error").asText("").strip();
        return Table.fill("Attempt {attempt} ", execution)
                + switch (state) {
                    case "completed" ->
                        "succeeded in %s ms"
                                .formatted(execution.path("duration_ms").asLong());
                    case "cancelled" -> "was cancelled: " + error;
                    case "snoozed" -> "was " + error;
                    default ->
                        (execution.hasNonNull("retry_id") ? "failed, and will be retried: " : "failed: ") + error;
                };
    }

    private long printAfter(String id, long afterSeq, Function<String, JsonNode> get) {
        long seen = afterSeq;
        JsonNode page;
        do {
            page = get.apply(RestClient.path("/v1/executions/%s/logs?after_seq=%s&limit=%s", id, seen, PAGE));
            if (!page.isEmpty()) {
                progress.clear();
            }
            for (JsonNode line : page) {
                seen = line.path("seq").asLong();
                printLine(line);
            }
            err.flush();
            if (out.checkError()) {
                throw new SetupException("the output cannot be written: its reader has gone, or its disk is full");
            }
        } while (page.size() == PAGE);
        return seen;
    }

    private void printLine(JsonNode line) {
        if (json) {
            out.append(Json.write(line)).append(System.lineSeparator());
            return;
        }
        String level = line.path("level").asText();
        PrintWriter stream = level.equals("warn") || level.equals("error") ? err : out;
        // Lines go out together, as a call to the system for each would take longer than all else.
        (stream == out ? err : out).flush();
        String message = Escapes.strip(line.path("message").asText());
        for (String part : message.indexOf('\n') < 0 ? new String[] {message} : message.split("\r?\n", -1)) {
            stream.append(Printable.line(part)).append(System.lineSeparator());
        }
    }

    private JsonNode throughOutage(String path) {
        for (int second = 0; ; second++) {
            try {
                return api.get(path);
            } catch (OperationException refusal) {
                if (ExitCode.of(refusal) != ExitCode.UNAVAILABLE || second == SECONDS_OF_OUTAGE) {
                    throw refusal;
                }
                if (second == 0) {
                    progress.clear();
                    err.println("The server is away; waiting for it.");
                }
                LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
            }
        }
    }
}
