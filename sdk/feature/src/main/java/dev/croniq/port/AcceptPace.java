package dev.croniq.port;

import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import java.util.concurrent.TimeUnit;

/**
 * Accepts connections no faster than the port's event loop looks at them. The accepting thread would otherwise take
 * every file descriptor in a flood, and a runner's connection would be closed as a stranger's with its credential unread.
 */
final class AcceptPace extends ChannelInboundHandlerAdapter {
    private static final int PER_TURN = 64;

    private final EventLoop port;
    private int accepted;

    AcceptPace(EventLoop port) {
        this.port = port;
    }

    @Override
    public void channelRead(ChannelHandlerContext listener, Object connection) {
        listener.fireChannelRead(connection);
        if (++accepted == PER_TURN && !port.isShuttingDown()) {
            accepted = 0;
            ChannelConfig config = listener.channel().config().setAutoRead(false);
            // Unlike a plain task, a timer runs only after the loop has read from its connections.
            var unused = port.schedule(() -> config.setAutoRead(true), 1, TimeUnit.MILLISECONDS);
        }
    }
}
