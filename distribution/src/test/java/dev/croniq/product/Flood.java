package dev.croniq.product;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Many connections to a local server that each send the same bytes, and then neither read nor leave. */
final class Flood implements AutoCloseable {
    private static final long LONGEST_STALL_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final List<SocketChannel> sockets = new ArrayList<>();

    Flood(int port, int count) throws IOException {
        for (int i = 0; i < count; i++) {
            SocketChannel socket = SocketChannel.open().setOption(StandardSocketOptions.SO_RCVBUF, 4096);
            sockets.add(socket);
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            socket.configureBlocking(false);
        }
    }

    /** Sends on all at once, for as long as the server takes any of it. Each character is one byte. */
    Flood send(String text) {
        ByteBuffer bytes = ByteBuffer.allocateDirect(text.length())
                .put(text.getBytes(ISO_8859_1))
                .flip();
        List<ByteBuffer> left =
                sockets.stream().map(socket -> bytes.duplicate()).toList();
        long progressAt = System.nanoTime();
        while (left.stream().anyMatch(ByteBuffer::hasRemaining)
                && System.nanoTime() - progressAt < LONGEST_STALL_NANOS) {
            for (int i = 0; i < sockets.size(); i++) {
                try {
                    if (left.get(i).hasRemaining() && sockets.get(i).write(left.get(i)) > 0) {
                        progressAt = System.nanoTime();
                    }
                } catch (IOException closedByServer) {
                    left.get(i).position(bytes.limit());
                }
            }
            LockSupport.parkNanos(1_000_000);
        }
        return this;
    }

    /** Waits until each has the start of an answer or is closed, and counts them by their status. */
    Map<String, Integer> statuses() {
        return statuses(sockets.size());
    }

    /** The same, but waits only for so many. */
    Map<String, Integer> statuses(int atLeast) {
        Map<String, Integer> counts = new TreeMap<>();
        List<SocketChannel> waiting = new ArrayList<>(sockets);
        Program.patiently().until(() -> {
            waiting.removeIf(socket -> {
                String status = status(socket);
                return !status.isEmpty() && counts.merge(status, 1, Integer::sum) > 0;
            });
            return sockets.size() - waiting.size() >= atLeast;
        });
        return counts;
    }

    private static String status(SocketChannel socket) {
        ByteBuffer start = ByteBuffer.allocate(1024);
        try {
            int length = socket.read(start);
            return length == 0
                    ? ""
                    : length < 0 ? "closed" : new String(start.array(), "HTTP/1.1 ".length(), 3, ISO_8859_1);
        } catch (IOException reset) {
            return "closed";
        }
    }

    @Override
    public void close() throws IOException {
        for (SocketChannel socket : sockets) {
            socket.close();
        }
    }
}
