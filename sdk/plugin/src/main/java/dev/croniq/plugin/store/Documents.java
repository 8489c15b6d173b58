package dev.croniq.plugin.store;

import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;

/** Documents that need no term, such as accounts. Each call is atomic, also between processes. */
public interface Documents {
    Future<Optional<Document>> find(Document.Key key);

    /** All of one kind, ordered by id. */
    Future<List<Document>> list(String kind);

    /** False if the key is taken. */
    Future<Boolean> insert(Document document);

    /** False unless the stored document is still {@code expected}, whose key the replacement must have. */
    Future<Boolean> replace(Document expected, Document replacement);

    /** False if there was none. */
    Future<Boolean> delete(Document.Key key);
}
