package dev.croniq.plugin.store;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.SetupException;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Optional;

/**
 * The mark on a store whose contents were copied to another. Nothing may use it by mistake: a server would fire all jobs
 * a second time, and a backup of it would pass for a current one.
 *
 * @param to the other store, without secrets
 */
public record Move(String to, Instant at) {
    public static final Document.Key KEY = new Document.Key("moved", "store");

    public Future<Boolean> mark(Documents documents) {
        return documents.insert(new Document(KEY, Json.write(this)));
    }

    /** @param mark the JSON under {@link #KEY} */
    public static SetupException refusal(String store, String mark) {
        Move move = Json.read(mark, Move.class);
        return new SetupException(
                ("the store %s was moved to %s at %s, and is out of date; name the new one in --db or CRONIQ_DB."
                                + " To use this one again, without what has happened since, run croniq reuse-store on it")
                        .formatted(store, move.to, move.at));
    }

    /**
     * Takes the mark away, and leaves the {@link Hold}: the work that waits here may have been done there. Blocks.
     *
     * @return none if the store has not moved
     */
    public static Optional<Move> revoke(Documents documents) {
        Optional<Move> move = documents.find(KEY).await().map(mark -> mark.as(Move.class));
        if (move.isPresent()) {
            Optional<Document> setting = documents.find(Hold.KEY).await();
            Document hold = Hold.mark(
                    setting.map(Document::json).orElse(null),
                    Instant.now(),
                    "in use again after its move to " + move.get().to);
            setting.map(old -> documents.replace(old, hold))
                    .orElseGet(() -> documents.insert(hold))
                    .await();
            documents.delete(KEY).await();
        }
        return move;
    }
}
