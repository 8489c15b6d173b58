package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.LocalStore;
import dev.croniq.cli.shared.StoreOptions;
import dev.croniq.cli.shared.Table;
import dev.croniq.feature.reports.ExecutionViews;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.DeadLetter;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.store.History;
import dev.croniq.plugin.store.JobSelection;
import io.vertx.core.Future;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** Reads dead letters from the server or, with none needed, from the store. */
abstract class DeadLetterReader extends RemoteCommand {
    @Mixin
    StoreOptions store;

    final JsonNode letters(@Nullable String jobKey, int limit) {
        if (limit < 1) {
            throw mistake("--limit must be at least 1");
        }
        return offline()
                ? stored(history -> history.deadLetters(new JobSelection(jobKey, List.of()), null, limit))
                : query("/v1/dead-letters", "job_key", jobKey, "limit", limit);
    }

    final UUID idOf(String word) {
        return offline()
                ? IdPrefixes.find(
                        (end, limit) ->
                                stored(history -> history.deadLetters(new JobSelection(null, List.of()), end, limit)),
                        "id",
                        "dead letter",
                        word)
                : IdPrefixes.paged(api(), "/v1/dead-letters", "id", "dead letter", word);
    }

    final int showLetter(String word) {
        UUID id = idOf(word);
        JsonNode letter = offline()
                ? stored(history -> history.deadLetters(List.of(id))).path(0)
                : get("/v1/dead-letters/%s", id);
        if (letter.isMissingNode()) {
            throw OperationException.notFound("dead letter", id);
        }
        return show(letter, () -> {
            new Table("")
                    .text("Id", "id")
                    .text("Job", "job_key")
                    .time("Scheduled for", "scheduled_for")
                    .time("Failed at", "created_at")
                    .text("Attempt", "attempt")
                    .text("Reason", "dead_reason")
                    .time("Expires", "expires_at")
                    .text("Metadata", "metadata")
                    .printOne(letter, out());
            say("Error");
            letter.path("error").asText("").lines().forEach(line -> say("    " + line));
        });
    }

    private boolean offline() {
        return store.anyGiven() || (session.connection().urlFlag().isEmpty() && !api().hasKey());
    }

    private JsonNode stored(Function<History, Future<List<DeadLetter>>> read) {
        try (LocalStore open = store.read(session, err())) {
            Secrets secrets = open.configuration().current().secrets();
            return Json.MAPPER.valueToTree(read.apply(open.store().history()).await().stream()
                    .map(letter -> ExecutionViews.of(letter, secrets))
                    .toList());
        }
    }
}
