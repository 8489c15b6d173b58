package dev.croniq.plugin.store;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.croniq.plugin.Texts;
import io.vertx.core.Future;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A stored row or document that cannot be read. Its reader passes over it, so that all else carries on, and leaves this
 * note for the diagnostics. A copy is kept too, since the original may be written anew.
 *
 * @param place the table and key
 */
public record Unreadable(String place, String cause) {
    private static final String KIND = "unreadable";

    private static final Logger LOG = LoggerFactory.getLogger(Unreadable.class);
    private static final String COPY_KIND = "unreadable-copy";
    private static final int LONGEST_TEXT = 300;

    public static Unreadable of(String place, Exception fault) {
        Throwable cause = fault instanceof UncheckedIOException ? requireNonNullElse(fault.getCause(), fault) : fault;
        String message = cause instanceof JsonProcessingException json
                ? json.getOriginalMessage()
                : requireNonNullElse(cause.getMessage(), cause.toString());
        return new Unreadable(Texts.cut(place, LONGEST_TEXT), Texts.cut(message, LONGEST_TEXT));
    }

    public static Unreadable of(Document document, Exception fault) {
        return of(
                "documents %s %s"
                        .formatted(document.key().kind(), document.key().id()),
                fault);
    }

    /** The notes that nobody has deleted yet. */
    public static Future<List<Unreadable>> all(Documents documents) {
        return documents
                .list(KIND)
                .map(notes -> notes.stream().map(Unreadable::read).toList());
    }

    private static Unreadable read(Document note) {
        try {
            return note.as(Unreadable.class);
        } catch (UncheckedIOException fault) {
            return of(note, fault);
        }
    }

    /** The document's value; or none, and it is set aside. */
    public static <T> Optional<T> readOrSetAside(Documents documents, Document document, Class<T> type) {
        try {
            return Optional.of(document.as(type));
        } catch (UncheckedIOException fault) {
            of(document, fault).setAside(documents, document.json());
            return Optional.empty();
        }
    }

    /** Inserts the document, also in the place of one that cannot be read. False if a readable one has its key. */
    public static Future<Boolean> insertOrReplace(Documents documents, Document fresh, Class<?> type) {
        return documents
                .insert(fresh)
                .compose(inserted -> inserted
                        ? Future.succeededFuture(true)
                        : documents.find(fresh.key()).compose(found -> {
                            try {
                                found.ifPresent(old -> old.as(type));
                                return Future.succeededFuture(false);
                            } catch (UncheckedIOException fault) {
                                Document old = found.orElseThrow();
                                return of(old, fault)
                                        .setAside(documents, old.json())
                                        .compose(copied -> documents.replace(old, fresh));
                            }
                        }));
    }

    /** The copy, and then the note. */
    public List<Document> documents(String content) {
        String id = place + " " + Texts.sha256(content).substring(0, 8);
        return List.of(new Document(new Document.Key(COPY_KIND, id), content), Document.of(KIND, place, this));
    }

    /** Stores the copy and the note, unless they are there. */
    public Future<Void> setAside(Documents documents, String content) {
        List<Document> both = documents(content);
        return add(documents, both.get(0))
                .compose(copied -> add(documents, both.get(1)))
                .onSuccess(news -> {
                    if (news) {
                        log();
                    }
                })
                .mapEmpty();
    }

    /** It looks first, since every read of the record comes here again. */
    private static Future<Boolean> add(Documents documents, Document document) {
        return documents
                .find(document.key())
                .compose(found -> found.isPresent() ? Future.succeededFuture(false) : documents.insert(document));
    }

    public void log() {
        LOG.error("The stored record '{}' cannot be read, and is set aside: {}", place, cause);
    }
}
