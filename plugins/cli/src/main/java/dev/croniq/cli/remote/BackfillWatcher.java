package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.OperationException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A command that follows a backfill to its end. */
abstract class BackfillWatcher extends RemoteCommand {
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

    final JsonNode watch(JsonNode started) {
        JsonNode backfill = started;
        String shown = progress(started);
        for (long pause = LONGEST_PAUSE.toNanos() / 16;
                isIn("running", backfill);
                pause = Math.min(2 * pause, LONGEST_PAUSE.toNanos())) {
            LockSupport.parkNanos(pause);
            String line;
            try {
                backfill = get("/v1/backfills/%s", started.path("id").asText());
                line = progress(backfill);
            } catch (OperationException refusal) {
                if (ExitCode.of(refusal) != ExitCode.UNAVAILABLE) {
                    throw refusal;
                }
                line = "The server is away; the backfill goes on when it is back";
            }
            if (!line.equals(shown) && isIn("running", backfill)) {
                note(line);
                shown = line;
            }
        }
        return backfill;
    }

    static boolean isIn(String state, JsonNode backfill) {
        return backfill.path("state").asText().equals(state);
    }

    static String progress(JsonNode backfill) {
        String text = Table.fill("{succeeded} of {total} succeeded, {failed} failed", backfill);
        List<String> failed = backfill.path("failed_slots")
                .valueStream()
                .limit(3)
                .map(Table::time)
                .toList();
        if (!failed.isEmpty()) {
            text += " (%s%s)"
                    .formatted(
                            String.join(", ", failed), backfill.path("failed").asInt() > failed.size() ? ", ..." : "");
        }
        List<String> paused =
                backfill.path("held_by").valueStream().map(JsonNode::asText).toList();
        return paused.isEmpty() ? text : text + "; held by the pause of " + String.join(", ", paused);
    }
}
