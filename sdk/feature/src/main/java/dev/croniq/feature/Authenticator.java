package dev.croniq.feature;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.operations.Credential;
import io.vertx.core.Future;

/** Checks credentials. A future fails with 401 for a bad one, and with 503 if the store cannot say. */
@ProvidedBy("accounts")
public interface Authenticator {
    /** @param authorization the value of an {@code Authorization} header */
    Future<Credential> authenticate(String authorization);

    /** Uses up a ticket, and gives the credential that asked for it. */
    default Future<Credential> redeem(String ticket) {
        return Future.failedFuture(OperationException.unauthorized("this server gives out no tickets"));
    }
}
