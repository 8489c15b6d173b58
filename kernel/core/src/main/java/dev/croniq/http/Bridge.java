package dev.croniq.http;

import dev.croniq.feature.Authenticator;
import dev.croniq.plugin.OperationException;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.sockjs.BridgeEvent;
import io.vertx.ext.web.handler.sockjs.SockJSBridgeOptions;
import io.vertx.ext.web.handler.sockjs.SockJSHandler;
import io.vertx.ext.web.handler.sockjs.SockJSHandlerOptions;
import io.vertx.ext.web.handler.sockjs.Transport;
import java.util.EnumSet;

/**
 * The event-bus bridge, which offers every mounted operation under an address.
 *
 * <p>Vert.x speaks the protocol, but is permitted no address on the bus. Each message goes from its socket straight to
 * the operation, as that socket's caller, and the answer straight back. So no client can hear, forge or answer the
 * messages of another, or reach the bus of an application that embeds us.
 */
final class Bridge {
    static final String PATH = "/eventbus/*";

    private static final String CREDENTIAL = "croniq.credential";
    private static final String SESSION = "croniq.bridge";
    private static final long PING_LIMIT_MILLIS = 20_000;

    private final Vertx vertx;
    private final Mount<Void> gate;
    private final BridgeAddresses addresses = new BridgeAddresses();

    Bridge(Vertx vertx, Authenticator authenticator) {
        this.vertx = vertx;
        gate = new Mount<>(authenticator);
        gate.ticket();
    }

    BridgeAddresses addresses() {
        return addresses;
    }

    void admit(RoutingContext context) {
        String path = context.normalizedPath();
        // SockJS clients ask this before they connect. It tells nothing, and must not use up their ticket.
        if (path.equals("/eventbus/info")) {
            context.next();
        } else if (!path.endsWith("/websocket")) {
            // Among them is a page that would load a script from another site.
            context.fail(OperationException.notFound("path", path));
        } else {
            gate.admit(
                    context, credential -> context.put(CREDENTIAL, credential).next());
        }
    }

    Router sockets() {
        SockJSHandlerOptions options = new SockJSHandlerOptions().setInsertJSESSIONID(false);
        // The others take many requests, tied together by a session id that the client chooses.
        EnumSet.complementOf(EnumSet.of(Transport.WEBSOCKET))
                .forEach(transport -> options.addDisabledTransport(transport.toString()));
        return SockJSHandler.create(vertx, options)
                .bridge(new SockJSBridgeOptions().setPingTimeout(PING_LIMIT_MILLIS), this::handle);
    }

    /** An event that a session answers is left incomplete, so that Vert.x does nothing more with it. */
    private void handle(BridgeEvent event) {
        switch (event.type()) {
            case SOCKET_CREATED -> open(event);
            case SEND -> session(event).call(event.getRawMessage());
            case REGISTER -> session(event).subscribe(event.getRawMessage());
            case UNREGISTER -> session(event).unsubscribe(event.getRawMessage());
            case PUBLISH -> event.complete(false);
            case SOCKET_CLOSED -> {
                session(event).end();
                event.complete(true);
            }
            default -> event.complete(true);
        }
    }

    private void open(BridgeEvent event) {
        RoutingContext request = event.socket().routingContext();
        BridgeSession session = new BridgeSession(event.socket(), request.get(CREDENTIAL), addresses);
        request.put(SESSION, session);
        session.watch();
        event.complete(true);
    }

    private static BridgeSession session(BridgeEvent event) {
        return event.socket().routingContext().get(SESSION);
    }
}
