package dev.croniq.store.sqlite;

import dev.croniq.plugin.SetupException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;

/** Admits one scheduler to a database file. The system releases it when the process ends, however it ends. */
final class SchedulerLock {
    private final Path database;
    private final Deque<FileChannel> held = new ArrayDeque<>();

    SchedulerLock(Path database) {
        this.database = database;
    }

    void acquire() throws IOException {
        if (!tryAcquire()) {
            throw new SetupException(
                    "another Croniq scheduler is using %s; stop it, or use another data folder".formatted(database));
        }
    }

    synchronized boolean tryAcquire() throws IOException {
        // Closing any channel to a file drops the whole process's lock on it. So a rival in this JVM must be turned
        // away before it opens the real lock, by a guard that only the JVM's own table of locks enforces.
        if (held.isEmpty() && !(tryLock("-guard", true) && tryLock("-lock", false))) {
            release();
        }
        return !held.isEmpty();
    }

    synchronized void release() throws IOException {
        while (!held.isEmpty()) {
            held.pop().close();
        }
    }

    private boolean tryLock(String suffix, boolean shared) throws IOException {
        Path file = PrivateFiles.beside(database, suffix);
        try {
            PrivateFiles.createIfMissing(file);
            FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE);
            held.push(channel);
            return channel.tryLock(0, Long.MAX_VALUE, shared) != null;
        } catch (OverlappingFileLockException e) {
            return false;
        } catch (IOException e) {
            release();
            throw new SetupException("cannot lock %s: %s".formatted(database, PrivateFiles.reason(e)), e);
        }
    }
}
