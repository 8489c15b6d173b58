package dev.croniq.runner.transport;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One connection to the bridge, and the calls that wait on it. When it breaks, they all fail. */
final class BridgeSocket implements WebSocket.Listener {
    private static final String PING = "{\"type\":\"ping\"}";

    /** It is also how soon a missing answer is noticed. */
    private static final long PING_SECONDS = 1;

    private final Servers servers;
    private final Map<String, Pending<?>> pending = new ConcurrentHashMap<>();
    private final AtomicLong sequence = new AtomicLong();
    private final ByteArrayOutputStream partial = new ByteArrayOutputStream();
    private final CompletableFuture<WebSocket> opened = new CompletableFuture<>();

    /** A WebSocket takes one message at a time, so each send is chained to the one before. */
    private CompletableFuture<WebSocket> lastSend = opened;

    private volatile String server = "";
    private volatile @Nullable Throwable closedBy;

    private record Pending<T>(Wire.Reader<T> reader, CompletableFuture<T> reply, long deadlineNanos) {
        void answer(JsonParser body) throws IOException {
            reply.complete(reader.read(body));
        }
    }

    BridgeSocket(Servers servers) {
        this.servers = servers;
    }

    void connectingTo(String server) {
        this.server = server;
    }

    void open(CompletableFuture<WebSocket> connecting) {
        var unused = connecting.whenComplete((socket, failure) -> {
            if (failure != null) {
                fail(requireNonNullElse(failure.getCause(), failure));
            } else {
                opened.complete(socket);
                keepAlive();
            }
        });
    }

    boolean isClosed() {
        return closedBy != null;
    }

    <T> CompletableFuture<T> send(JsonTransport.Call<T> call) {
        String replyAddress = "r" + sequence.incrementAndGet();
        var reply = new CompletableFuture<T>() {
            @Override
            public boolean cancel(boolean mayInterruptIfRunning) {
                boolean cancelled = super.cancel(mayInterruptIfRunning);
                if (cancelled) {
                    // The bridge cannot take back one message.
                    close();
                }
                return cancelled;
            }
        };
        try {
            byte[] frame = Wire.write(out -> {
                out.writeStartObject();
                out.writeStringField("type", "send");
                out.writeStringField("address", call.address());
                out.writeStringField("replyAddress", replyAddress);
                out.writeFieldName("body");
                call.message().write(out);
                out.writeEndObject();
            });
            if (frame.length > 4 << 20) {
                // The server would close the socket, which would look like an outage and be tried again for ever.
                return CompletableFuture.failedFuture(new RefusedException(413, "the request is larger than 4 MiB"));
            }
            long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(call.timeoutMs());
            pending.put(replyAddress, new Pending<>(call.reader(), reply, deadline));
            write(new String(frame, StandardCharsets.UTF_8));
        } catch (IOException e) {
            reply.completeExceptionally(e);
        }
        Throwable cause = closedBy;
        if (cause != null) {
            reply.completeExceptionally(cause);
        }
        return reply;
    }

    private void write(String frame) {
        var sent = new CompletableFuture<WebSocket>();
        CompletableFuture<WebSocket> previous;
        synchronized (this) {
            previous = lastSend;
            lastSend = sent;
        }
        var unused = previous.thenCompose(socket -> socket.sendText(frame, true))
                .whenComplete((socket, failure) -> {
                    if (failure == null) {
                        sent.complete(socket);
                    } else {
                        broken(failure.toString());
                    }
                });
    }

    /** Pings, as the bridge demands, and gives up on a server that has stopped answering. */
    private void keepAlive() {
        CompletableFuture.delayedExecutor(PING_SECONDS, TimeUnit.SECONDS, Runnable::run)
                .execute(() -> {
                    long now = System.nanoTime();
                    if (pending.values().stream().anyMatch(call -> now - call.deadlineNanos() > 0)) {
                        broken("no answer in time");
                    } else if (!isClosed()) {
                        write(PING);
                        keepAlive();
                    }
                });
    }

    @Override
    public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence data, boolean last) {
        return onPart(socket, data.toString().getBytes(StandardCharsets.UTF_8), last);
    }

    @Override
    public @Nullable CompletionStage<?> onBinary(WebSocket socket, ByteBuffer data, boolean last) {
        byte[] bytes = new byte[data.remaining()];
        data.get(bytes);
        return onPart(socket, bytes, last);
    }

    private @Nullable CompletionStage<?> onPart(WebSocket socket, byte[] bytes, boolean last) {
        partial.writeBytes(bytes);
        if (last) {
            byte[] frame = partial.toByteArray();
            partial.reset();
            try {
                receive(frame);
            } catch (IOException e) {
                broken("unreadable reply: " + e.getMessage());
            }
        }
        socket.request(1);
        return null;
    }

    private void receive(byte[] frame) throws IOException {
        // The body can only be read once the address says what it is, and the fields come in any order.
        Map<String, String> envelope = Wire.read(
                frame, in -> Wire.map(in, value -> value.skipChildren().getText()));
        boolean error = "err".equals(envelope.get("type"));
        String address = envelope.get("address");
        Pending<?> call = address == null ? null : pending.get(address);
        if (call == null) {
            if (error && address == null) {
                // The bridge's own refusals, such as access_denied, do not say which message they are about.
                broken("the bridge answered " + envelope.get("body"));
            }
            return;
        }
        if (error) {
            int code = Integer.parseInt(envelope.getOrDefault("failureCode", "-1"));
            var refusal = new RefusedException(
                    code < 400 ? 503 : code,
                    Wire.read(frame, Wire::object).get("body") instanceof Map<?, ?> body
                                    && body.get("error") instanceof String word
                            ? word
                            : "",
                    envelope.getOrDefault("message", "refused"));
            pending.remove(address);
            if (refusal.status() >= 500 && servers.size() > 1) {
                broken(String.valueOf(refusal.getMessage()));
            }
            call.reply().completeExceptionally(refusal);
            return;
        }
        try (JsonParser in = Wire.JSON.createParser(frame)) {
            in.nextToken();
            for (String name = Wire.nextField(in); !"body".equals(name); name = Wire.nextField(in)) {
                if (name == null) {
                    throw new IOException("it has no body");
                }
                in.skipChildren();
            }
            call.answer(in);
            pending.remove(address);
        }
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
        broken("the server closed the connection");
        return null;
    }

    @Override
    public void onError(WebSocket socket, Throwable error) {
        broken(error.toString());
    }

    private void broken(String reason) {
        fail(new IOException(server + ": " + reason));
    }

    private void fail(Throwable cause) {
        if (!isClosed()) {
            servers.failed(server);
            end(cause);
            var unused = opened.thenAccept(WebSocket::abort);
        }
    }

    /** Says goodbye first, so that the server does not log a broken connection. */
    void close() {
        if (!isClosed()) {
            end(new IOException("the connection is closed"));
            var unused = opened.thenCompose(socket -> socket.sendClose(WebSocket.NORMAL_CLOSURE, "")
                    .orTimeout(1, TimeUnit.SECONDS)
                    .whenComplete((closed, failure) -> socket.abort()));
        }
    }

    private void end(Throwable cause) {
        closedBy = cause;
        pending.values().forEach(call -> call.reply().completeExceptionally(cause));
        pending.clear();
    }
}
