package dev.croniq.store.postgres;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/** The driver needs a {@link Socket} with a time limit on reads, and for a socket file the JDK has only a channel. */
final class UnixSocket extends Socket {
    private final Path file;
    private final SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
    private final Selector selector = Selector.open();

    UnixSocket(Path file) throws IOException {
        this.file = file;
    }

    @Override
    public void connect(SocketAddress unused, int timeout) throws IOException {
        try {
            channel.connect(UnixDomainSocketAddress.of(file));
        } catch (IOException e) {
            throw new IOException("the socket %s cannot be opened: %s".formatted(file, e.getMessage()), e);
        }
        channel.configureBlocking(false);
    }

    @Override
    public InputStream getInputStream() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] to, int offset, int length) throws IOException {
                ByteBuffer buffer = ByteBuffer.wrap(to, offset, length);
                int read;
                while ((read = channel.read(buffer)) == 0 && length > 0) {
                    await(SelectionKey.OP_READ);
                }
                return read;
            }
        };
    }

    @Override
    public OutputStream getOutputStream() {
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one}, 0, 1);
            }

            @Override
            public void write(byte[] from, int offset, int length) throws IOException {
                ByteBuffer buffer = ByteBuffer.wrap(from, offset, length);
                while (buffer.hasRemaining()) {
                    if (channel.write(buffer) == 0) {
                        await(SelectionKey.OP_WRITE);
                    }
                }
            }
        };
    }

    @Override
    public synchronized void close() throws IOException {
        try (channel;
                selector) {
            super.close();
        }
    }

    private void await(int operation) throws IOException {
        try {
            channel.register(selector, operation);
            if (selector.select(ready -> {}, getSoTimeout()) == 0) {
                throw new SocketTimeoutException("no answer on " + file);
            }
        } catch (ClosedSelectorException | CancelledKeyException e) {
            throw new SocketException("Socket closed");
        }
    }
}
