package dev.croniq.runner.shell;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a runner keeps between starts: its id, and files about its attempts.
 *
 * <p>Locks on one file tell which of its processes live, since they end with a process and with a boot, as ids do not.
 * The process that takes work locks the first byte, and each locks the byte of its own random number.
 */
final class RunnerFolder {
    /** The number of no process. */
    static final long NOBODY = -1;

    /** Stands for whichever process takes work. */
    static final long TAKES_WORK = 0;

    /** A file about an attempt. */
    record Entry(String executionId, String kind) {}

    private final String runnerId;
    private final Path running;
    private final FileChannel locks;
    private final FileLock takesWork;
    private final long process = new Random().nextLong(1, 1L << 53);

    private RunnerFolder(String runnerId, Path running, FileChannel locks, FileLock takesWork) throws IOException {
        this.runnerId = runnerId;
        this.running = running;
        this.locks = locks;
        this.takesWork = takesWork;
        locks.lock(process, 1, false);
    }

    /**
     * Runners with different ids may share a folder.
     *
     * @param patience how long the last process may take to make way
     */
    static RunnerFolder open(Path folder, Optional<String> givenId, String host, Duration patience) {
        try {
            Files.createDirectories(folder);
            String id = givenId.isPresent() ? givenId.get() : keptId(folder.resolve("runner-id"), host);
            // Whoever can write a note can have a process ended.
            Path running = Files.createDirectories(
                    folder.resolve("running-" + fileName(id)),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            FileChannel locks =
                    FileChannel.open(running.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            FileLock takesWork = tryLock(locks, TAKES_WORK);
            for (long start = System.nanoTime();
                    takesWork == null && System.nanoTime() - start < patience.toNanos(); ) {
                LockSupport.parkNanos(50_000_000);
                takesWork = tryLock(locks, TAKES_WORK);
            }
            if (takesWork == null) {
                locks.close();
                throw new IllegalArgumentException("the runner " + id + " is already running with the folder " + folder
                        + "; give this one another RUNNER_ID");
            }
            return new RunnerFolder(id, running, locks, takesWork);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "cannot use the folder " + folder + " (" + e
                            + "); set CRONIQ_RUNNER_DATA_DIR to one that can be written",
                    e);
        }
    }

    private static @Nullable FileLock tryLock(FileChannel locks, long position) throws IOException {
        try {
            return locks.tryLock(position, 1, false);
        } catch (OverlappingFileLockException heldInThisProcess) {
            return null;
        }
    }

    private static String keptId(Path file, String host) throws IOException {
        String id = Files.exists(file) ? Files.readString(file).strip() : "";
        if (id.isEmpty()) {
            id = host + "-" + HexFormat.of().toHexDigits(new Random().nextInt());
            Files.writeString(file, id + "\n");
        }
        return id;
    }

    static String fileName(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    String runnerId() {
        return runnerId;
    }

    long process() {
        return process;
    }

    boolean isAlive(long otherProcess) {
        if (otherProcess == NOBODY) {
            return false;
        }
        try (FileLock free = tryLock(locks, otherProcess)) {
            return free == null;
        } catch (IOException unknown) {
            return true;
        }
    }

    /** Lets the next process take work. */
    void makeWay() throws IOException {
        takesWork.release();
    }

    Path file(String executionId, String kind) {
        return running.resolve(fileName(executionId) + "." + kind);
    }

    List<Entry> entries() {
        return Stream.of(requireNonNullElse(running.toFile().list(), new String[0]))
                .filter(name -> name.contains("."))
                .map(name -> new Entry(
                        URLDecoder.decode(name.substring(0, name.lastIndexOf('.')), StandardCharsets.UTF_8),
                        name.substring(name.lastIndexOf('.') + 1)))
                .toList();
    }

    /** Deletes every file about the attempt. */
    void forget(String executionId) {
        entries().stream()
                .filter(entry -> entry.executionId().equals(executionId))
                .forEach(entry -> delete(file(executionId, entry.kind())));
    }

    /** A file that cannot be deleted does no harm: the server ignores a second result. */
    static void delete(Path file) {
        var unused = file.toFile().delete();
    }

    void close() {
        try {
            locks.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
