package dev.croniq.auth;

import dev.croniq.plugin.operations.Credential;
import io.vertx.core.Future;

/** Checks credentials. A future fails with 401 for a bad one, and with 503 if the store cannot say. */
public interface Authenticator {
    /** @param authorization the value of an {@code Authorization} header */
    Future<Credential> authenticate(String authorization);

    /** Uses up a ticket, and gives the credential that asked for it. */
    Future<Credential> redeem(String ticket);
}
