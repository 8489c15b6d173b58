package dev.croniq.runner.transport;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.runner.common.Threads;
import dev.croniq.runner.net.Url;
import java.io.IOException;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The protocol over the server's event-bus bridge: one WebSocket, opened when a call needs it. */
public final class BridgeTransport extends JsonTransport {

    private final @Nullable String apiKey;
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.daemons("croniq-bridge"));
    private final HttpClient client;
    private @Nullable BridgeSocket socket;
    private boolean closed;

    public BridgeTransport(Servers servers, @Nullable String apiKey) {
        super(servers);
        this.apiKey = apiKey;
        HttpClient.Builder builder = HttpClient.newBuilder().executor(threads);
        client = (servers.anyHttps() ? builder.sslContext(servers.trust().context()) : builder).build();
    }

    @Override
    <T> CompletableFuture<T> send(Call<T> call) {
        BridgeSocket current;
        synchronized (this) {
            if (closed) {
                return CompletableFuture.failedFuture(new IOException("the connection is closed"));
            }
            if (socket == null || socket.isClosed()) {
                socket = new BridgeSocket(servers);
                socket.open(connect(socket, servers.size()));
            }
            current = socket;
        }
        return current.send(call);
    }

    private CompletableFuture<WebSocket> connect(BridgeSocket listener, int addressesLeft) {
        String server = servers.current();
        listener.connectingTo(server);
        WebSocket.Builder builder = client.newWebSocketBuilder().connectTimeout(Duration.ofMillis(CONNECT_TIMEOUT_MS));
        if (apiKey != null) {
            builder.header("Authorization", "ApiKey " + apiKey);
        }
        return CompletableFuture.supplyAsync(() -> socketAddress(server), threads)
                .thenCompose(address -> builder.buildAsync(address, listener))
                .exceptionallyCompose(failure -> {
                    if (addressesLeft > 1) {
                        servers.failed(server);
                        return connect(listener, addressesLeft - 1);
                    }
                    return CompletableFuture.failedFuture(explained(server, failure));
                });
    }

    private static URI socketAddress(String server) {
        try {
            URI web = Url.web(server + "/eventbus/websocket").orElseThrow().forHttpClient();
            return URI.create(web.toString().replaceFirst("http", "ws"));
        } catch (UnknownHostException e) {
            throw new CompletionException(e);
        }
    }

    private Exception explained(String server, Throwable failure) {
        Throwable cause = requireNonNullElse(failure.getCause(), failure);
        if (cause instanceof WebSocketHandshakeException refused) {
            int status = refused.getResponse().statusCode();
            return new RefusedException(status, server + " refused the bridge connection with HTTP status " + status);
        }
        return new IOException(server + ": " + servers.trust().explain(cause).orElse(cause.toString()), cause);
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (socket != null) {
            socket.close();
        }
    }
}
