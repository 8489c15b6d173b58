package dev.croniq.port;

import io.netty.channel.Channel;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.impl.HttpServerConnection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the connections of one HTTP server within its {@link Capacity}. It belongs to that server's event loop. */
public final class Connections implements Handler<HttpConnection> {
    private static final Logger LOG = LoggerFactory.getLogger(Connections.class);
    private static final int MAX_REQUEST_LINE = 16 << 10;
    private static final int IDLE_SECONDS = 300;
    private static final long WARN_EVERY_NANOS = TimeUnit.MINUTES.toNanos(1);

    final Capacity capacity;
    final ConnectionGroup strangers;
    final ConnectionGroup inTransit;

    private final Set<Connection> open = new HashSet<>();
    private @Nullable Future<?> rounds;
    private boolean paced;
    private long warnedAt = System.nanoTime() - WARN_EVERY_NANOS;

    public Connections() {
        this(Capacity.ofHeap());
    }

    public Connections(Capacity capacity) {
        this.capacity = capacity;
        strangers = new ConnectionGroup(capacity.strangersBytes, "connections without a credential");
        inTransit = new ConnectionGroup(capacity.transitBytes, "data that clients are slow to send or read");
    }

    /** For the server whose connections these are. */
    public static HttpServerOptions options() {
        return new HttpServerOptions()
                // The JDK's client offers h2c with every first request; ignoring that keeps it on HTTP/1.1.
                .setHttp2ClearTextEnabled(false)
                .setMaxInitialLineLength(MAX_REQUEST_LINE)
                .setIdleTimeout(IDLE_SECONDS);
    }

    /** Vert.x has no limits of this kind, and does not show a request before its headers are whole. */
    public static Channel channel(HttpConnection connection) {
        return ((HttpServerConnection) connection).channelHandlerContext().channel();
    }

    @Override
    public void handle(HttpConnection accepted) {
        Channel channel = channel(accepted);
        if (!paced) {
            paced = true;
            channel.parent().pipeline().addFirst(new AcceptPace(channel.eventLoop()));
        }
        Connection connection = new Connection(channel, this);
        open.add(connection);
        if (rounds == null) {
            rounds = channel.eventLoop()
                    .scheduleWithFixedDelay(() -> List.copyOf(open).forEach(Connection::check), 1, 1, TimeUnit.SECONDS);
        }
        connection.start();
    }

    void closed(Connection connection) {
        open.remove(connection);
        if (open.isEmpty() && rounds != null) {
            rounds.cancel(false);
            rounds = null;
        }
    }

    void report(Channel channel, String why) {
        if (System.nanoTime() - warnedAt >= WARN_EVERY_NANOS) {
            warnedAt = System.nanoTime();
            LOG.warn("Turned away {}: {}. This is logged once a minute at most.", channel.remoteAddress(), why);
        }
    }
}
