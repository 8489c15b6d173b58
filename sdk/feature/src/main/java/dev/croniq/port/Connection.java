package dev.croniq.port;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.MaxMessagesRecvByteBufAllocator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.AttributeKey;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One client's connection: whose it is, what it holds, and whether it may stay. */
public final class Connection {
    private static final AttributeKey<Connection> KEY = AttributeKey.valueOf(Connection.class, "connection");

    // What a connection takes with an ordinary request waiting on it, and what TLS adds.
    private static final int PLAIN_BYTES = 8 << 10;
    private static final int TLS_BYTES = 12 << 10;

    /** The part of a connection's traffic that its own cost covers. */
    private static final int ORDINARY_BYTES = 4 << 10;

    /** The promises and listeners around a message that waits to be written. */
    private static final long MESSAGE_BYTES = 512;

    /** What Vert.x queues, out of sight, for a pipe whose reader has stalled. */
    private static final int STALLED_PIPE_BYTES = 256 << 10;

    /** How long a handler is taken to go on working after its client has left. */
    private static final long ORPHANED_SECONDS = 5;

    private final Channel channel;
    private final Connections all;
    private final Traffic traffic;
    private final Budget.Share seat;
    private final AtomicLong queuedBytes = new AtomicLong();
    private final List<Budget.Share> held = new ArrayList<>();
    private long answerBytes;
    private long ownBytes = PLAIN_BYTES;
    private boolean forwards;
    private volatile boolean closed;
    private @Nullable ConnectionGroup crowd;

    /** Of the latest request, since a proxy sends those of many clients over one connection. */
    private volatile boolean trusted;

    Connection(Channel channel, Connections all) {
        this.channel = channel;
        this.all = all;
        traffic = new Traffic(this, all.capacity);
        seat = all.capacity.connections.share();
    }

    public static Connection of(HttpServerRequest request) {
        return of(Connections.channel(request.connection()));
    }

    static Connection of(Channel channel) {
        return requireNonNull(channel.attr(KEY).get());
    }

    void start() {
        channel.attr(KEY).set(this);
        // Netty would read a megabyte of each connection before any could be paused or closed.
        channel.config()
                .<MaxMessagesRecvByteBufAllocator>getRecvByteBufAllocator()
                .maxMessagesPerRead(2);
        traffic.watch(channel.pipeline());
        channel.closeFuture().addListener(done -> {
            forget();
            if (!held.isEmpty() && !channel.eventLoop().isShuttingDown()) {
                var unused = channel.eventLoop().schedule(this::answered, ORPHANED_SECONDS, TimeUnit.SECONDS);
            }
        });
        weigh();
    }

    /** The request has shown a credential. Throws the refusal if there is no room for one more such connection. */
    public void trust() {
        if (trusted) {
            return;
        }
        try {
            seat.growTo(ownBytes);
        } catch (OperationException full) {
            onLoop(() -> all.report(channel, full.getMessage()));
            throw full;
        }
        trusted = true;
        onLoop(this::weigh);
    }

    /** Without room it goes on as a stranger's. */
    public void trustIfRoom() {
        try {
            trust();
        } catch (OperationException full) {
            onLoop(this::weigh);
        }
    }

    /** The request is passed on to another node, over a connection that costs as much again. */
    public void forward() {
        if (!forwards) {
            forwards = true;
            ownBytes += PLAIN_BYTES + TLS_BYTES;
        }
        traffic.bodyIsHeldUpTo(STALLED_PIPE_BYTES);
    }

    public Capacity capacity() {
        return all.capacity;
    }

    public Traffic traffic() {
        return traffic;
    }

    long heldBytes() {
        return ownBytes + traffic.heldBytes();
    }

    boolean isTrusted() {
        return trusted;
    }

    public boolean isClosed() {
        return closed;
    }

    void encrypts() {
        ownBytes = PLAIN_BYTES + TLS_BYTES;
        weigh();
    }

    void nextRequest() {
        trusted = false;
    }

    /** The response's own handlers cannot tell when, since a plugin may replace them. */
    void holdUntilAnswered(HttpServerRequest request, Budget.Share share) {
        onLoop(() -> {
            if (closed || request.response().ended()) {
                share.release();
            } else {
                held.add(share);
            }
        });
    }

    /** Counts what the answer is being written from, for as long as the client takes over it. */
    public void answersFrom(HttpServerRequest request, long bytes) {
        onLoop(() -> {
            if (!request.response().ended()) {
                answerBytes = bytes;
                weigh();
            }
        });
    }

    void answered() {
        answerBytes = 0;
        held.forEach(Budget.Share::release);
        held.clear();
    }

    /** Counts a message that waits to be written, until it is {@link #sent}. From any thread. */
    public void queued(int length) {
        long before = queuedBytes.getAndAdd(length + MESSAGE_BYTES);
        if (before > all.capacity.transitBytes / 2) {
            onLoop(() -> drop(Capacity.busy("messages that this client has not read")));
        } else if (before + length > ORDINARY_BYTES) {
            onLoop(this::weigh);
        }
    }

    public void sent(int length) {
        if (queuedBytes.addAndGet(-length - MESSAGE_BYTES) == 0 && length > ORDINARY_BYTES) {
            onLoop(this::weigh);
        }
    }

    /** Runs every second. */
    void check() {
        if (traffic.isOverdue()) {
            drop(new OperationException(408, "too_slow", "the request took too long to arrive"));
        }
        weigh();
    }

    void weigh() {
        if (closed || !trusted) {
            seat.release();
        }
        if (closed) {
            return;
        }
        long transit = Math.max(0, traffic.heldBytes() + unsentBytes() - ORDINARY_BYTES);
        if (!trusted) {
            join(all.strangers, ownBytes + transit);
        } else {
            join(transit > 0 ? all.inTransit : null, transit);
        }
    }

    /** Closes it at once. A client that waits for an answer is told why. */
    void drop(OperationException why) {
        if (closed) {
            return;
        }
        forget();
        all.report(channel, why.getMessage());
        if (traffic.awaitsAnswer()) {
            // The messages of refusals here are ASCII.
            String body = Json.write(why.body());
            String answer =
                    "HTTP/1.1 %s\r\ncontent-type: application/json\r\ncontent-length: %d\r\n%sconnection: close\r\n\r\n%s"
                            .formatted(
                                    HttpResponseStatus.valueOf(why.status()),
                                    body.length(),
                                    why.status() == 503 ? "retry-after: 1\r\n" : "",
                                    body);
            traffic.sendRaw(Unpooled.copiedBuffer(answer, UTF_8));
        }
        traffic.discard();
        close();
    }

    /** The channel's handlers would first wait for the client to read what is unsent. */
    void close() {
        channel.unsafe().close(channel.voidPromise());
    }

    private long unsentBytes() {
        ChannelOutboundBuffer buffer = channel.unsafe().outboundBuffer();
        long written = buffer == null ? 0 : buffer.totalPendingWriteBytes();
        return Math.max(written, queuedBytes.get()) + (channel.isWritable() ? 0 : answerBytes + STALLED_PIPE_BYTES);
    }

    private void join(@Nullable ConnectionGroup next, long weight) {
        if (crowd != null && crowd != next) {
            crowd.remove(this);
        }
        crowd = next;
        if (next != null) {
            next.weigh(this, weight);
        }
    }

    private void forget() {
        closed = true;
        join(null, 0);
        seat.release();
        all.closed(this);
    }

    private void onLoop(Runnable action) {
        if (channel.eventLoop().inEventLoop()) {
            action.run();
        } else {
            channel.eventLoop().execute(action);
        }
    }
}
