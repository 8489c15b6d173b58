package dev.croniq.runner.transport;

import dev.croniq.runner.common.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * The protocol over HTTP. It uses {@link HttpURLConnection}, with a thread for each open call, because the JDK's newer
 * client costs a runner far more memory and start-up time.
 */
public final class HttpTransport extends JsonTransport {

    private final @Nullable String apiKey;
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.daemons("croniq-http"));

    public HttpTransport(Servers servers, @Nullable String apiKey) {
        super(servers);
        this.apiKey = apiKey;
    }

    @Override
    <T> CompletableFuture<T> send(Call<T> call) {
        var exchange = new Exchange<>(call);
        try {
            threads.execute(exchange);
        } catch (RejectedExecutionException closed) {
            exchange.completeExceptionally(new IOException("the connection is closed"));
        } catch (OutOfMemoryError noThreadsLeft) {
            exchange.completeExceptionally(noThreadsLeft);
        }
        return exchange;
    }

    @Override
    public void close() {
        threads.shutdown();
    }

    private final class Exchange<T> extends CompletableFuture<T> implements Runnable {
        private final Call<T> call;
        private String server = servers.current();
        private volatile @Nullable HttpURLConnection waiting;

        Exchange(Call<T> call) {
            this.call = call;
        }

        @Override
        public void run() {
            try {
                complete(exchange());
            } catch (IOException e) {
                if (!isCancelled()) {
                    servers.failed(server);
                    completeExceptionally(new IOException(
                            server + ": " + servers.trust().explain(e).orElse(e.getMessage()), e));
                }
            } catch (RuntimeException | Error e) {
                completeExceptionally(e);
            }
        }

        private T exchange() throws IOException {
            byte[] body = Wire.write(call.body());
            HttpURLConnection connection = connect(body.length);
            if (connection.getDoOutput()) {
                try (OutputStream out = connection.getOutputStream()) {
                    out.write(body);
                }
            }
            waiting = connection;
            if (isCancelled()) {
                connection.disconnect();
                throw new CancellationException();
            }
            int status = connection.getResponseCode();
            waiting = null;
            try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
                byte[] reply = in == null ? new byte[0] : in.readAllBytes();
                if (status / 100 == 2) {
                    return Wire.read(reply, call.reader());
                }
                if (status >= 500) {
                    servers.failed(server);
                }
                throw Replies.refusal(status, reply);
            }
        }

        /** Nothing has been sent yet, so it is safe to try each address in turn. */
        private HttpURLConnection connect(int bodyLength) throws IOException {
            for (int tried = 1; ; tried++) {
                try {
                    return open(bodyLength);
                } catch (IOException e) {
                    if (tried == servers.size()) {
                        throw e;
                    }
                    servers.failed(server);
                    server = servers.current();
                }
            }
        }

        private HttpURLConnection open(int bodyLength) throws IOException {
            HttpURLConnection connection =
                    servers.trust().open(server + call.path(), CONNECT_TIMEOUT_MS, call.timeoutMs());
            connection.setRequestProperty("Accept", "application/json");
            if (apiKey != null) {
                connection.setRequestProperty("Authorization", "ApiKey " + apiKey);
            }
            if (call.method() == Method.PUT || call.method() == Method.DELETE) {
                connection.setRequestMethod(call.method().name());
            }
            if (call.method() != Method.GET && call.method() != Method.DELETE) {
                connection.setDoOutput(true);
                connection.setRequestProperty("Content-Type", "application/json");
            }
            if (call.method() == Method.POST_ONCE || call.method() == Method.PUT) {
                // Unless it is streamed, the JDK silently repeats a request whose connection breaks.
                connection.setFixedLengthStreamingMode(bodyLength);
            }
            connection.connect();
            return connection;
        }

        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            boolean cancelled = super.cancel(mayInterruptIfRunning);
            HttpURLConnection connection = waiting;
            if (cancelled && connection != null) {
                connection.disconnect();
            }
            return cancelled;
        }
    }
}
