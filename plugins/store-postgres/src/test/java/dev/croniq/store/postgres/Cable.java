package dev.croniq.store.postgres;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** A loopback proxy that can be cut in the ways that links fail: with a reset, for a while, or in silence. */
public final class Cable implements AutoCloseable {
    private final ServerSocket entrance;
    private final int target;
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private final Set<Socket> forgotten = ConcurrentHashMap.newKeySet();
    private volatile boolean cut;
    private volatile CompletableFuture<Void> flowing = CompletableFuture.completedFuture(null);

    public Cable(int target) {
        this.target = target;
        try {
            entrance = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        background(this::accept);
    }

    public int port() {
        return entrance.getLocalPort();
    }

    public void cut() {
        cut = true;
        open.forEach(this::drop);
    }

    /** Holds every byte, and delivers it late once the cable is mended. */
    public void stall() {
        flowing = new CompletableFuture<>();
    }

    /** As a firewall that loses its table: open connections carry nothing more, not even their end. New ones work. */
    public void forget() {
        forgotten.addAll(open);
    }

    public void mend() {
        cut = false;
        flowing.complete(null);
    }

    @Override
    public void close() throws IOException {
        entrance.close();
        flowing.complete(null);
        cut();
    }

    private void accept() {
        while (!entrance.isClosed()) {
            Socket far = new Socket();
            Socket near = far;
            try {
                near = entrance.accept();
                join(near, far);
            } catch (IOException refused) {
                drop(near);
                drop(far);
            }
        }
    }

    private void join(Socket near, Socket far) throws IOException {
        open.addAll(List.of(near, far));
        if (cut) {
            throw new IOException("cut");
        }
        far.connect(new java.net.InetSocketAddress(InetAddress.getLoopbackAddress(), target));
        near.setTcpNoDelay(true);
        far.setTcpNoDelay(true);
        background(() -> pump(near, far));
        background(() -> pump(far, near));
    }

    private void pump(Socket from, Socket to) {
        byte[] bytes = new byte[16_384];
        try {
            for (int read = from.getInputStream().read(bytes);
                    read >= 0 && !forgotten.contains(from);
                    read = from.getInputStream().read(bytes)) {
                flowing.join();
                to.getOutputStream().write(bytes, 0, read);
            }
        } catch (IOException broken) {
            // The other end learns of it below.
        }
        flowing.join();
        if (!forgotten.contains(from)) {
            drop(from);
            drop(to);
        }
    }

    private void drop(Socket socket) {
        open.remove(socket);
        forgotten.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void background(Runnable task) {
        Thread thread = new Thread(task, "cable");
        thread.setDaemon(true);
        thread.start();
    }
}
