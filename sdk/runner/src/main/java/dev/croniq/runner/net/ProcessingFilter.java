package dev.croniq.runner.net;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;

/**
 * A slow server may send "102 Processing" to keep a call open. Vert.x would take that for the answer, so it is turned
 * into "103 Early Hints", which Vert.x passes over.
 */
final class ProcessingFilter extends ChannelInboundHandlerAdapter {
    static void install(HttpConnection connection) {
        ChannelHandlerContext last = ((ConnectionBase) connection).channelHandlerContext();
        last.pipeline().addBefore(last.name(), null, new ProcessingFilter());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpResponse response && response.status().equals(HttpResponseStatus.PROCESSING)) {
            response.setStatus(HttpResponseStatus.EARLY_HINTS);
        }
        context.fireChannelRead(message);
    }
}
