package dev.croniq.port;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Requests;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.util.ReferenceCountUtil;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Follows what passes over one connection, on both sides of the decoder, to tell how much of it the server holds. So
 * every route is covered, however it reads its request.
 */
public final class Traffic {
    static final String VERTX = "handler";
    private static final String DECODER = "httpDecoder";

    /** What the objects take that a header, a chunk or a frame becomes. */
    private static final int PIECE_BYTES = 128;

    private static final int MAX_HEADERS = 100;
    private static final int MAX_PIPELINED = 16;
    private static final int SLOWEST_BYTES_PER_SECOND = 32 << 10;
    private static final long UNCLAIMED = -1;

    private final Connection connection;
    private final Capacity capacity;
    private @Nullable ChannelHandlerContext wire;

    /** Heads, and whatever the decoder has not made a message of yet. */
    private long framingBytes;

    /** The part of that from the latest read, in which the next request may have begun. */
    private long latestBytes;

    private long bodyBytes;
    private volatile long bodyLimit = UNCLAIMED;

    /** For messages that came while the client was not reading, since each may have left a reply in a queue. */
    private long repliesBytes;

    private long arrivingSince;
    private long arrivedBytes;
    private int unanswered;
    private boolean inRequest;
    private boolean answering;
    private boolean upgraded;
    private @Nullable JsonWeight message;
    private long messageWeight;

    Traffic(Connection connection, Capacity capacity) {
        this.connection = connection;
        this.capacity = capacity;
    }

    void watch(ChannelPipeline pipeline) {
        pipeline.addFirst(new Bytes());
        wire = pipeline.firstContext();
        pipeline.addBefore(VERTX, null, new Messages());
    }

    /** Says that the reader of this request's body keeps no more of it than this, or counts it by itself. */
    void bodyIsHeldUpTo(long bytes) {
        bodyLimit = bytes;
    }

    long heldBytes() {
        return framingBytes + repliesBytes + (bodyLimit == UNCLAIMED ? bodyBytes : Math.min(bodyBytes, bodyLimit));
    }

    /** Of the bridge's message that is being handled. */
    public long messageWeight() {
        return messageWeight;
    }

    boolean isOverdue() {
        long earned = TimeUnit.SECONDS.toNanos(arrivedBytes / SLOWEST_BYTES_PER_SECOND);
        return arrivedBytes > 0 && System.nanoTime() - arrivingSince > capacity.patience.toNanos() + earned;
    }

    boolean awaitsAnswer() {
        return !upgraded && !answering && (unanswered > 0 || (arrivedBytes > 0 && !inRequest));
    }

    void sendRaw(ByteBuf bytes) {
        var unused = requireNonNull(wire).writeAndFlush(bytes);
    }

    /** Netty would hold unfinished headers until it has read from every other connection. */
    void discard() {
        ChannelPipeline pipeline = requireNonNull(wire).pipeline();
        if (pipeline.get(DECODER) != null) {
            pipeline.remove(DECODER);
        }
    }

    private void onBytes(ByteBuf bytes) {
        if (arrivedBytes == 0) {
            arrivingSince = System.nanoTime();
        }
        arrivedBytes += bytes.readableBytes();
        latestBytes = upgraded ? bytes.readableBytes() : weightAsLines(bytes);
        framingBytes += latestBytes;
    }

    private void onRequest(HttpRequest request, boolean writable) {
        // Only a heavy head can have too many, and counting them takes a copy.
        if (framingBytes > MAX_HEADERS * PIECE_BYTES
                && request.headers().entries().size() > MAX_HEADERS) {
            throw new OperationException(400, "bad_request", "there are more than %d headers".formatted(MAX_HEADERS));
        }
        if (unanswered >= MAX_PIPELINED || !writable) {
            throw new OperationException(429, "too_many_calls", "too many requests wait on this connection");
        }
        inRequest = true;
        if (unanswered++ == 0) {
            bodyLimit = UNCLAIMED;
            connection.nextRequest();
        }
    }

    private void onContent(HttpContent content) {
        long weight = weightAsLines(content.content());
        framingBytes = Math.max(0, framingBytes - weight);
        latestBytes = Math.max(0, latestBytes - weight);
        // The rest of a request that has been answered is dropped.
        if (unanswered > 0) {
            bodyBytes += content.content().readableBytes();
        }
        if (bodyLimit == UNCLAIMED && bodyBytes > Requests.MAX_BYTES) {
            throw Requests.tooLarge();
        }
        if (content instanceof LastHttpContent) {
            inRequest = false;
            arrivedBytes = 0;
        }
        if (unanswered == 0) {
            letGo();
        }
    }

    private void onFrame(WebSocketFrame frame, boolean writable) {
        int length = frame.content().readableBytes();
        repliesBytes += writable ? 0 : length + 2L * PIECE_BYTES;
        if (repliesBytes > capacity.transitBytes / 2) {
            throw Capacity.busy("replies that this client has not read");
        }
        if (!(frame instanceof PingWebSocketFrame
                || frame instanceof PongWebSocketFrame
                || frame instanceof CloseWebSocketFrame)) {
            JsonWeight parts = message == null ? new JsonWeight() : message;
            messageWeight = parts.addFrame(frame.content());
            capacity.requests.requirePossible(messageWeight);
            message = frame.isFinalFragment() ? null : parts;
        }
        if (message == null) {
            latestBytes = Math.max(0, latestBytes - length);
            arrivedBytes = 0;
            letGo();
        }
    }

    private void onWrite(Object part) {
        if (part instanceof HttpResponse response) {
            int status = response.status().code();
            upgraded |= status == 101;
            if (status < 200 && !upgraded) {
                return;
            }
            answering = true;
        }
        if (part instanceof LastHttpContent && unanswered > 0) {
            answering = false;
            connection.answered();
            bodyLimit = UNCLAIMED;
            if (--unanswered == 0) {
                letGo();
            } else {
                connection.nextRequest();
            }
        }
    }

    private void letGo() {
        framingBytes = Math.min(framingBytes, latestBytes);
        bodyBytes = 0;
    }

    private static long weightAsLines(ByteBuf bytes) {
        long weight = bytes.readableBytes();
        int end = bytes.writerIndex();
        for (int at = bytes.readerIndex(); at < end; weight += PIECE_BYTES) {
            at = bytes.indexOf(at, end, (byte) '\n') + 1;
            if (at == 0) {
                break;
            }
        }
        return weight;
    }

    private final class Bytes extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object read) {
            if (connection.isClosed()) {
                ReferenceCountUtil.release(read);
                return;
            }
            onBytes((ByteBuf) read);
            context.fireChannelRead(read);
            connection.weigh();
        }
    }

    private final class Messages extends ChannelDuplexHandler {
        @Override
        public void channelRead(ChannelHandlerContext context, Object part) {
            try {
                onRead(part, context.channel().isWritable());
            } catch (OperationException refusal) {
                connection.drop(refusal);
            }
            if (connection.isClosed()) {
                ReferenceCountUtil.release(part);
            } else {
                context.fireChannelRead(part);
            }
        }

        private void onRead(Object part, boolean writable) {
            if (part instanceof HttpRequest request) {
                onRequest(request, writable);
            }
            if (part instanceof HttpContent content) {
                onContent(content);
            } else if (part instanceof WebSocketFrame frame) {
                onFrame(frame, writable);
            } else if (part instanceof ByteBuf) {
                // A tunnel to the leader, which judges what it carries.
                arrivedBytes = 0;
                latestBytes = 0;
                letGo();
            }
        }

        @Override
        public void write(ChannelHandlerContext context, Object part, ChannelPromise promise) throws Exception {
            onWrite(part);
            super.write(context, part, promise);
        }

        @Override
        public void flush(ChannelHandlerContext context) {
            context.flush();
            // Vert.x would queue the next answer where it cannot be counted.
            if (unanswered > (answering ? 1 : 0) && !context.channel().isWritable()) {
                connection.drop(Capacity.busy("answers that this client has not read"));
            }
            connection.weigh();
        }

        @Override
        public void channelWritabilityChanged(ChannelHandlerContext context) {
            if (context.channel().isWritable()) {
                repliesBytes = 0;
            }
            context.fireChannelWritabilityChanged();
        }
    }
}
