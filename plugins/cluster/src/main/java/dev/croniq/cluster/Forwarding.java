package dev.croniq.cluster;

import dev.croniq.port.Body;
import dev.croniq.port.Connection;
import dev.croniq.port.Port;
import dev.croniq.port.Replies;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Passes a standby's requests on to the leader. Those without a credential go only once they are whole, and a few at a
 * time: each takes a connection to the leader, so a flood would crowd out the runners' there. It belongs to the port's
 * event loop.
 */
final class Forwarding {
    private static final int STRANGERS_AT_ONCE = 64;

    private final Set<Runnable> waiting = new LinkedHashSet<>();
    private final Vertx vertx;
    private final Port api;
    private int underWay;

    Forwarding(Vertx vertx, Port api) {
        this.vertx = vertx;
        this.api = api;
    }

    void forward(HttpServerRequest request, Link leader) {
        api.settings().proxies().vouchFor(request);
        Connection.of(request).forward();
        Future<?> credential = api.credentialOf(request);
        if (credential.isComplete()) {
            forward(request, leader, credential.succeeded());
        } else {
            // If its sender leaves, it need not be kept.
            request.pause().exceptionHandler(gone -> request.resume());
            Context home = vertx.getOrCreateContext();
            credential.onComplete(known -> home.runOnContext(now -> forward(request, leader, known.succeeded())));
        }
    }

    private void forward(HttpServerRequest request, Link leader, boolean known) {
        if (request.response().closed()) {
            return;
        }
        if (known) {
            Connection.of(request).trustIfRoom();
            leader.forward(request);
        } else if (Body.isAnnounced(request)) {
            Body.toPassOn(request)
                    .onComplete(
                            body -> queue(request, leader, body), broken -> Replies.refuse(request.response(), broken));
            request.resume();
        } else {
            queue(request.pause(), leader, null);
        }
    }

    private void queue(HttpServerRequest request, Link leader, @Nullable Buffer body) {
        Context home = vertx.getOrCreateContext();
        Runnable turn = () -> leader.forward(request, body)
                .onComplete(answered -> home.runOnContext(now -> {
                    underWay--;
                    next();
                }));
        request.response().closeHandler(gone -> waiting.remove(turn));
        waiting.add(turn);
        next();
    }

    private void next() {
        if (underWay < STRANGERS_AT_ONCE && !waiting.isEmpty()) {
            Runnable first = waiting.iterator().next();
            waiting.remove(first);
            underWay++;
            first.run();
        }
    }
}
