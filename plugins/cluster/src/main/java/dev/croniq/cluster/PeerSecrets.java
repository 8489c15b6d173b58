package dev.croniq.cluster;

import dev.croniq.plugin.Texts;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Documents;
import dev.croniq.plugin.store.Unreadable;
import io.vertx.core.Future;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/**
 * What nodes show each other. Whoever can read them has the database already.
 *
 * @param forwarding marks a request that a standby passes on; its sender still needs a credential
 * @param calling lets a node call any operation, as any caller
 */
record PeerSecrets(String forwarding, String calling) {
    static final String HEADER = "Croniq-Peer";
    private static final Document.Key KEY = new Document.Key("cluster", "secrets");

    /** The first node makes them. */
    static Future<PeerSecrets> of(Documents documents) {
        return documents
                .find(KEY)
                .compose(found -> found.flatMap(
                                stored -> Unreadable.readOrSetAside(documents, stored, PeerSecrets.class))
                        .map(Future::succeededFuture)
                        .orElseGet(() -> Unreadable.insertOrReplace(
                                        documents,
                                        Document.of(
                                                KEY.kind(),
                                                KEY.id(),
                                                new PeerSecrets(Texts.randomHex(32), Texts.randomHex(32))),
                                        PeerSecrets.class)
                                .compose(first -> of(documents))));
    }

    static boolean match(String secret, @Nullable String shown) {
        return shown != null
                && MessageDigest.isEqual(
                        shown.getBytes(StandardCharsets.UTF_8), secret.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public String toString() {
        return "PeerSecrets";
    }
}
