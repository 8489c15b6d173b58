package dev.croniq.store.postgres;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/** The socket beneath one connection. It knows how long the driver has waited on it with no byte moving. */
final class Wire {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final Map<String, SocketOption<Integer>> KEEPALIVES = Map.of(
            "keepalives_idle", ExtendedSocketOptions.TCP_KEEPIDLE,
            "keepalives_interval", ExtendedSocketOptions.TCP_KEEPINTERVAL,
            "keepalives_count", ExtendedSocketOptions.TCP_KEEPCOUNT);

    /** A large write goes in pieces, so that a slow link shows progress. */
    private static final int PIECE = 64 << 10;

    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** What was written last may still be in a buffer on the way. It gets a second for each megabyte, up to this. */
    private static final long MOST_BUFFERED = 3_000_000;

    /** The key of the advisory lock by which the server's side of this connection can be found. */
    final long tag = RANDOM.nextLong(Long.MAX_VALUE);

    private final PostgresUrl url;
    private volatile @Nullable Socket socket;
    private volatile @Nullable Connection connection;

    // One thread at a time writes these: the one that has the connection.
    private volatile long movedAt = System.nanoTime();
    private volatile long unanswered;
    private volatile boolean waiting;

    private volatile boolean broken;

    Wire(PostgresUrl url) {
        this.url = url;
    }

    /** The driver may try several hosts, and keeps the last socket. */
    Socket newSocket() throws IOException {
        PostgresUrl.Host first = url.hosts().get(0);
        Socket made = first.isFolder() ? new UnixSocket(Path.of(first.name(), ".s.PGSQL." + first.port())) : new Tcp();
        socket = made;
        return made;
    }

    void carries(Connection opened) {
        connection = opened;
    }

    /** When the present wait began, if it is longer than most statements take. */
    OptionalLong silentSince() {
        long since = movedAt;
        long patience = PATIENCE_NANOS + TimeUnit.MICROSECONDS.toNanos(Math.min(unanswered, MOST_BUFFERED));
        return waiting && System.nanoTime() - since > patience ? OptionalLong.of(since) : OptionalLong.empty();
    }

    boolean isUnusedSince(long time) {
        return !waiting && movedAt - time < 0;
    }

    boolean isClosed() {
        return socket == null || socket.isClosed();
    }

    /** Whether the server may not have heard that it is closed. */
    boolean isBroken() {
        return broken;
    }

    /** Fails the call that waits on it. The socket goes first, since TLS would try to say goodbye. */
    void cut() throws IOException, SQLException {
        broken = true;
        if (socket != null) {
            socket.close();
        }
        if (connection != null) {
            connection.abort(Runnable::run);
        }
    }

    private interface Transfer {
        int run() throws IOException;
    }

    private int timed(Transfer transfer) throws IOException {
        movedAt = System.nanoTime();
        waiting = true;
        try {
            return transfer.run();
        } catch (IOException e) {
            broken = true;
            throw e;
        } finally {
            waiting = false;
            movedAt = System.nanoTime();
        }
    }

    /** The driver and TLS both buffer, so only arrays are read and written. */
    private final class Tcp extends Socket {
        @Override
        public void connect(SocketAddress host, int timeout) throws IOException {
            for (var keepalive : KEEPALIVES.entrySet()) {
                int value = Integer.parseInt(url.settings().getOrDefault(keepalive.getKey(), "0"));
                if (value > 0 && supportedOptions().contains(keepalive.getValue())) {
                    setOption(keepalive.getValue(), value);
                }
            }
            String address = url.settings().get("hostaddr");
            super.connect(
                    address == null ? host : new InetSocketAddress(address, ((InetSocketAddress) host).getPort()),
                    timeout);
        }

        @Override
        public InputStream getInputStream() throws IOException {
            return new FilterInputStream(super.getInputStream()) {
                @Override
                public int read(byte[] to, int offset, int length) throws IOException {
                    int read = timed(() -> in.read(to, offset, length));
                    unanswered = 0;
                    return read;
                }
            };
        }

        @Override
        public OutputStream getOutputStream() throws IOException {
            return new FilterOutputStream(super.getOutputStream()) {
                @Override
                public void write(byte[] from, int offset, int length) throws IOException {
                    for (int done = 0; done < length; done += PIECE) {
                        int start = offset + done;
                        int size = Math.min(PIECE, length - done);
                        long before = unanswered;
                        timed(() -> {
                            out.write(from, start, size);
                            return size;
                        });
                        unanswered = before + size;
                    }
                }
            };
        }
    }
}
